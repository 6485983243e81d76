// The page for someone with no cookie yet.

import { $, enterByLink } from "./room-base.js";

$(".door").hidden = location.hash.startsWith("#room-");
enterByLink((answer) => {
  $(".door").hidden = false;
  $("#door-fault").innerHTML = answer.html;
});
