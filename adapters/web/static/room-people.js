// A member's name, the list of people, and the admin's links.

import { postFrom } from "./room-answers.js";
import { $, element, say } from "./room-base.js";

const naming = $("#naming"), people = $("#people");
const { member: me, admin } = $("#side").dataset;
const copyLabel = $("#copy")?.textContent;
let listed;

export function showPeople({ name, members }) {
  $("#me bdi").textContent = name;
  if (listed === JSON.stringify(members)) return;
  if (!name && !listed) naming.showModal();
  listed = JSON.stringify(members);
  $("#members").replaceChildren(...members.map(({ id, name }) => {
    const label = name || say("unused_link");
    const item = element("li", {}, element("bdi", { className: name ? "" : "faint" }, label));
    if (admin !== undefined && id !== Number(me)) {
      const properties = { type: "button", className: "quiet", ariaLabel: `${say("revoke")}: ${label}` };
      item.append(element("button", { ...properties, onclick: () => revoke(id) }, say("revoke")));
    }
    return item;
  }));
}

async function revoke(id) {
  const answer = await postFrom(people, "revoke", { id });
  if (answer?.question && confirm(answer.question)) await postFrom(people, "revoke", { id, action: "confirm" });
}

$("#me").addEventListener("click", () => {
  $("#name").value = $("#me bdi").textContent;
  naming.showModal();
});

addEventListener("answered", () => $("#me bdi").textContent || naming.showModal());

naming.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await postFrom(naming, "name", { text: $("#name").value })) naming.close();
});

$("#show-people").addEventListener("click", () => people.showModal());

people.addEventListener("submit", async (event) => {
  event.preventDefault();
  const answer = await postFrom(people, "link");
  if (!answer) return;
  $("#made").hidden = false;
  $("#copy").textContent = copyLabel;
  $("#link").value = answer.link;
  $("#link").select();
});

$("#copy")?.addEventListener("click", () => {
  $("#link").select();
  if (document.execCommand("copy")) $("#copy").textContent = say("copied"); // the newer API needs https
});
