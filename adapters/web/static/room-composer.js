// The input. What is typed is kept, for each thread, until the host has taken it.

import { showAnswer } from "./room-answers.js";
import { $, place, post, recall, remember, say } from "./room-base.js";
import { offer, takesKey } from "./room-complete.js";
import { goToTheEnd } from "./room-messages.js";

const IME_KEY_CODE = 229; // Safari ends a composition before the keydown of its Enter
const input = $("#input"), chip = $("#replying");
const newNonce = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
let draft, draftName, offeredTurn;

export function restoreDraft() {
  draftName = `draft ${place()}`;
  draft = recall(draftName) ?? { text: "" };
  input.value = draft.text;
  offeredTurn = null;
  change({});
}

/** The nonce changes with the draft, so that sending the same one twice posts it once. */
function change(fields) {
  if (Object.keys(fields).length) draft = { ...draft, ...fields, nonce: newNonce() };
  remember(draftName, draft);
  chip.hidden = !draft.reply;
  $("span", chip).textContent = draft.reply ? say("replying", draft.reply) : "";
  input.style.height = "auto";
  if (input.value) input.style.height = `${input.scrollHeight}px`;
}

export function replyTo(message, isTurn = false) {
  change({ reply: { id: Number(message.dataset.id), what: $("h2", message).textContent, isTurn } });
}

/** When the baton comes, the input answers it, with whatever was drafted meanwhile. */
export function followTheBaton() {
  const card = [...document.querySelectorAll(".for-me:has(.note)")].at(-1);
  if (draft.reply?.isTurn && draft.reply.id !== Number(card?.dataset.id)) change({ reply: null });
  if (card && card.id !== offeredTurn && !draft.reply) replyTo(card, true);
  offeredTurn = card?.id;
}

export async function send(text, nonce = newNonce(), id = null) {
  const answer = await post("say", { text, nonce, id });
  dispatchEvent(new CustomEvent("answered", { detail: answer }));
  // A reply to a blind turn's card isn't posted. It goes on in the form, after anything begun there.
  if (answer.form) remember(answer.form.action, [recall(answer.form.action), text].filter(Boolean).join("\n\n"));
  showAnswer(answer);
  goToTheEnd();
  return answer;
}

input.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const sent = draft, sentFrom = draftName;
  if (!sent.text.trim() || $("#send").disabled) return;
  offer(false);
  input.focus();
  $("#send").disabled = true;
  const answer = await send(sent.text, sent.nonce, sent.reply?.id);
  $("#send").disabled = false;
  if (answer.refused) return;
  if (sentFrom !== draftName) return remember(sentFrom, null);
  if (input.value.startsWith(sent.text)) input.value = input.value.slice(sent.text.length); // more may have been typed
  change({ text: input.value, reply: draft.reply?.isTurn ? draft.reply : null });
});

input.addEventListener("input", () => {
  change({ text: input.value });
  offer();
});

input.addEventListener("keydown", (event) => {
  if (event.isComposing || event.keyCode === IME_KEY_CODE) return;
  if (takesKey(event)) return event.preventDefault();
  if (event.key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    input.form.requestSubmit();
  } else if (event.key === "Escape") {
    if ($("#answer").hidden) change({ reply: null });
    else showAnswer();
  }
});

$("button", chip).addEventListener("click", () => {
  change({ reply: null });
  input.focus();
});
