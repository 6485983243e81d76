// Private answers and the speech form. The host keeps neither, so the tab does.

import { $, post, recall, remember, say } from "./room-base.js";
import { announce } from "./room-messages.js";

const PASSING_MS = 4000;
const tray = $("#answer"), dialog = $("#speech"), text = $("#speech-text");
let fading, form;

export function showAnswer(answer) {
  if (answer?.form) return openForm(answer.form);
  clearTimeout(fading);
  if (tray.contains(document.activeElement)) $("#input").focus();
  tray.hidden = !answer?.html;
  tray.classList.toggle("refused", Boolean(answer?.refused));
  tray.classList.toggle("passing", Boolean(answer?.passing));
  $(".prose", tray).innerHTML = answer?.html ?? "";
  remember("answer", answer?.passing ? null : answer);
  if (answer?.html) announce($(".prose", tray).textContent);
  if (answer?.passing) fading = setTimeout(showAnswer, PASSING_MS);
}

/** Runs a dialog's request, one at a time, and shows a refusal in the dialog. Gives the answer if there is none. */
export async function postFrom(within, route, body) {
  if (within.ariaBusy) return null;
  within.ariaBusy = "true";
  const answer = await post(route, body);
  within.ariaBusy = null;
  $(".fault", within).innerHTML = answer.refused ? answer.html : "";
  return answer.refused ? null : answer;
}

function openForm(opened) {
  form = opened;
  remember("form", form);
  $("h2", dialog).textContent = form.title;
  $("label", dialog).textContent = form.label;
  $(".fault", dialog).replaceChildren();
  text.value = recall(form.action) ?? "";
  count();
  dialog.showModal();
}

function count() {
  const length = [...text.value.trim()].length;
  $("#speech-length").textContent = say("length", { length, lowest: form.min_length, highest: form.max_length });
  $("#speech-length").classList.toggle("urgent", length > form.max_length);
}

text.addEventListener("input", () => {
  remember(form.action, text.value);
  count();
});

text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) text.form.requestSubmit();
});

dialog.addEventListener("submit", async (event) => {
  event.preventDefault();
  const answer = await postFrom(dialog, "submit", { action: form.action, text: text.value });
  if (!answer) return;
  remember(form.action, null);
  dialog.close();
  showAnswer(answer);
});

dialog.addEventListener("close", () => remember("form", null));
$(".cross", tray).addEventListener("click", () => showAnswer());
showAnswer(recall("answer"));
if (recall("form")) openForm(recall("form"));
