// Keeps a match's page up to date. The server draws everything; this puts it in place, and runs the clock.

const SILENCE_MS = 40_000; // the server says something every 15 s
const LONGEST_RETRY_MS = 10_000;
const NEAR_THE_END = 120;

const byId = (id) => document.getElementById(id);
const match = byId("match");
const record = byId("record");
let cursor = match.dataset.cursor;
let drawnAt = Date.now() - match.dataset.age * 1000;
let holding = textOf(byId("baton"), ".holding");
let stream, timer, failures = 0, finished = false;

function textOf(element, selector) {
  return element.querySelector(selector)?.textContent.trim() ?? "";
}

function connect() {
  disconnect();
  if (finished || document.hidden) return; // a browser has few connections to a host, so a hidden tab gives its up
  const address = new URL(match.dataset.events, location);
  address.searchParams.set("after", cursor);
  stream = new EventSource(address);
  stream.onmessage = (message) => {
    heard();
    apply(JSON.parse(message.data));
    cursor = message.lastEventId;
  };
  stream.onerror = retry;
  stream.addEventListener("alive", heard);
  stream.addEventListener("done", finish);
  stream.addEventListener("gone", showGone);
  timer = setTimeout(retry, SILENCE_MS);
}

function disconnect() {
  stream?.close();
  clearTimeout(timer);
}

function heard() {
  failures = 0;
  byId("offline").hidden = true;
  clearTimeout(timer);
  timer = setTimeout(retry, SILENCE_MS);
}

function retry() {
  disconnect();
  if (byId("offline").hidden) announce([byId("offline").textContent]);
  byId("offline").hidden = false;
  timer = setTimeout(connect, Math.min(LONGEST_RETRY_MS, 500 * 1.6 ** failures++) * (0.75 + Math.random() / 2));
}

function finish() {
  finished = true;
  disconnect();
  clearInterval(ticking);
}

function showGone() {
  finish();
  byId("report").remove();
  match.replaceChildren(byId("gone").content);
  document.title = textOf(match, "h1");
  announce([document.title]);
}

function apply({ entries, parts, age }) {
  const page = document.documentElement;
  const following = scrollY > 0 && page.scrollHeight - scrollY - innerHeight < NEAR_THE_END;
  const news = entries.map(place).filter(Boolean).slice(-2);
  for (const [id, html] of Object.entries(parts)) byId(id).innerHTML = html;
  drawnAt = Date.now() - age * 1000;
  tick();
  const holder = textOf(byId("baton"), ".holding");
  if (holder !== holding) news.push((holding = holder));
  if (news.length) announce(news);
  if (following && getSelection().isCollapsed) scrollTo(0, page.scrollHeight);
}

// An entry's id holds its place in the log. Gives its heading, if it is new here.
function place(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const entry = template.content.firstElementChild;
  if (byId(entry.id)) return null;
  const seq = (element) => Number(element.id.slice(1));
  record.insertBefore(entry, [...record.children].find((other) => seq(other) > seq(entry)) ?? null);
  return textOf(entry, "h3") || entry.textContent;
}

// A screen reader hears of each new entry and each pass of the baton, and never of a word being written.
function announce(texts) {
  byId("announcer").textContent = texts.join(". ");
}

function tick() {
  const clock = match.querySelector("[data-left]");
  if (!clock) return;
  const left = Math.max(0, Math.ceil(clock.dataset.left - (Date.now() - drawnAt) / 1000));
  const two = (number) => String(Math.floor(number)).padStart(2, "0");
  const minutes = left < 3600 ? Math.floor(left / 60) : `${Math.floor(left / 3600)}:${two((left / 60) % 60)}`;
  clock.textContent = `${minutes}:${two(left % 60)}`;
}

const ticking = setInterval(tick, 500);
document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
tick();
connect();
