// Keeps one connection to the host, and makes a new one whenever it fails or falls silent.

import { $, address, say } from "./room-base.js";

const SILENT_MS = 40_000;
const LONGEST_WAIT_MS = 5000;
const notice = $("#connection");
let source, timer, failures = 0, displaced = false;

export function follow(handlers, shownCount) {
  function later(work, wait) {
    clearTimeout(timer);
    timer = setTimeout(work, wait);
  }

  function connect() {
    source?.close();
    displaced = false;
    source = new EventSource(address("events", { count: shownCount() }));
    later(lost, SILENT_MS);
    for (const [name, handle] of Object.entries({ ...handlers, alive() {} })) {
      source.addEventListener(name, (event) => {
        failures = 0;
        notice.textContent = "";
        later(lost, SILENT_MS);
        handle(JSON.parse(event.data));
      });
    }
    source.addEventListener("revoked", () => location.reload());
    source.addEventListener("displaced", () => {
      source.close();
      clearTimeout(timer);
      displaced = true;
      notice.textContent = say("displaced");
    });
    source.onerror = lost;
  }

  function lost() {
    // A browser gives up only when it got an answer. That may be a proxy's, or ours for a revoked link.
    if (source.readyState === EventSource.CLOSED) {
      fetch(address("older", { before: 1 })).then((response) => response.status === 401 && location.reload(), () => {});
    }
    source.close();
    notice.textContent = say("offline");
    later(connect, Math.min(250 * 2 ** failures++, LONGEST_WAIT_MS));
  }

  addEventListener("online", connect);
  for (const name of ["focus", "click"]) addEventListener(name, () => displaced && connect());
  return connect;
}
