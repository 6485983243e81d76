// The room: which place is on show, the list of threads, and what each button does.

import { showAnswer } from "./room-answers.js";
import { $, element, enterByLink, place, post, say } from "./room-base.js";
import { setMembers } from "./room-complete.js";
import { followTheBaton, replyTo, restoreDraft, send } from "./room-composer.js";
import { clear, showChanges, showPage, showRemoved, shownCount } from "./room-messages.js";
import { showPeople } from "./room-people.js";
import { follow } from "./room-stream.js";

const roomTitle = $("#title").textContent;
let threads = [], listed, justStarted = null;

const connect = follow({
  page(page) {
    showPage(page);
    followTheBaton();
    showTitle();
  },
  messages(messages) {
    showChanges(messages);
    followTheBaton();
  },
  removed(ids) {
    showRemoved(ids);
    followTheBaton();
  },
  standing(standing) {
    threads = standing.threads;
    setMembers(standing.members);
    showPeople(standing);
    showProgress(standing.progress);
    showThreads();
    goToStarted();
  },
}, shownCount);

/** Whoever starts a match is taken to its thread, which may be listed before or after the answer comes. */
function goToStarted() {
  const thread = threads.find((each) => each.match === justStarted);
  if (thread) goTo(thread.place);
}

function goTo(wanted) {
  const url = new URL(location);
  if (wanted) url.searchParams.set("thread", wanted);
  else url.searchParams.delete("thread");
  if (wanted !== place()) history.pushState(null, "", url);
  arrive();
}

function arrive() {
  justStarted = null;
  showSide(false);
  clear();
  restoreDraft();
  showThreads();
  connect();
}

function showSide(open) {
  $("#side").classList.toggle("open", open);
  $("#show-side").ariaExpanded = String(open);
  if (open) $("#home").focus();
}

function showThreads() {
  showTitle();
  if (listed === JSON.stringify([threads, place()])) return;
  listed = JSON.stringify([threads, place()]);
  const focused = document.activeElement.closest("#threads a")?.dataset.place;
  $("#home").ariaCurrent = place() ? null : "page";
  $("#threads").replaceChildren(...threads.map((thread) => {
    const link = element("a", { className: "place", href: `?thread=${thread.place}`, title: thread.title },
      element("bdi", {}, thread.title), element("small", { className: thread.status }, thread.label));
    link.dataset.place = thread.place;
    link.ariaCurrent = thread.place === place() ? "page" : null;
    return element("li", {}, link);
  }));
  if (focused) $(`#threads [data-place="${focused}"]`)?.focus();
}

function showTitle() {
  const thread = threads.find((each) => each.place === place());
  const anchor = place() && $(`#m${place().slice(1)}`);
  const unlisted = anchor ? $("h2", anchor).textContent : shownCount() && $("#older").hidden ? say("erased") : "";
  const title = place() ? thread?.title ?? unlisted : roomTitle;
  const waiting = threads.find((each) => each.status === "your_turn");
  $("#title").textContent = title;
  document.title = [waiting?.label, title, "Hustings"].filter(Boolean).join(" · ");
  $("#show-side").classList.toggle("waiting", Boolean(waiting) && waiting !== thread);
  const inCharge = thread?.mine || "admin" in $("#side").dataset;
  $("#pause").hidden = !(inCharge && ["live", "your_turn"].includes(thread?.status));
  $("#resume").hidden = !(inCharge && thread?.status === "paused");
  $("#report").hidden = thread?.status !== "ended";
}

function showProgress(progress) {
  $("#progress").hidden = !progress;
  if (!progress) return;
  if ($("#progress-text").textContent !== progress.text) $("#progress-text").textContent = progress.text;
  $("#progress-amount").textContent = progress.amount;
  if (progress.part === null) $("progress").removeAttribute("value");
  else $("progress").value = progress.part;
}

async function once(button, work) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  await work();
  button.ariaBusy = null;
}

async function press(action) {
  const answer = await post("press", { action });
  dispatchEvent(new CustomEvent("answered", { detail: answer }));
  showAnswer(answer);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("a, button"), data = target?.dataset ?? {};
  if (target?.id === "show-side") return showSide(!$("#side").matches(".open"));
  if (!event.target.closest("#side")) showSide(false);
  if ("place" in data && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    goTo(data.place);
  } else if (target?.matches(".skip")) {
    event.preventDefault();
    $("#input").focus();
  } else if ("reply" in data) {
    replyTo(target.closest(".message"));
    $("#input").focus();
  } else if ("close" in data) target.closest("dialog").close();
  else if (data.command) once(target, () => send(data.command));
  else if (data.action) once(target, () => press(data.action));
});

addEventListener("answered", ({ detail }) => {
  justStarted = detail.started;
  goToStarted();
});
addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || !$("#side").matches(".open") || $("dialog[open]")) return;
  showSide(false);
  $("#show-side").focus();
});
addEventListener("popstate", arrive);

enterByLink(showAnswer);
arrive();
if (matchMedia("(pointer: fine)").matches && !$("dialog[open]")) $("#input").focus();
