// Keeps what the door has sent, draws it, and sends the player's intents back.

import { Connection } from "./connection.js";
import { recall, remember } from "./device.js";
import { draw } from "./dom.js";
import { announce, prepare, showTalk } from "./effects.js";
import { listen } from "./input.js";
import { page, sheet } from "./page.js";
import { firstKnown, speak } from "./text.js";

const LOG_KEPT = 400;

const root = document.documentElement;
const app = document.getElementById("app");
const dialog = document.getElementById("sheet");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const token = location.hash.slice(1, 200);
const pageId = String(Math.random());

let preferences = recall("preferences") ?? {};
preferences.language = firstKnown([preferences.language, ...navigator.languages]);

const state = {
  /** The controller's display, put together from frames. */
  display: null,
  online: false,
  failed: false,
  /** The door's last message, if it has ended the stay. */
  end: null,
  talking: false,
  reacting: false,
};

/** What has arrived since the page was last drawn. */
const due = { effects: [], entries: [], drawing: 0 };

const connection = new Connection({
  hello: (unasked) => ({
    token: location.hash.slice(1, 200),
    seat: recall(`seat ${token}`),
    address: location.origin + location.pathname,
    page: pageId,
    unasked,
    name: recall("name"),
    preferences,
  }),
  message(message) {
    if (message.is === "seat") keepSeat(message);
    if (message.is === "frame") takeFrame(message);
    if (message.is === "end") update({ online: false, end: message });
  },
  loss: () => update({ online: false, failed: true }),
});

/** A browser that stores nothing keeps the seat in its address bar. */
function keepSeat(seat) {
  remember("name", seat.name);
  if (!remember(`seat ${token}`, seat.token)) history.replaceState(null, "", `#${seat.token}`);
}

function takeFrame({ language, changes, log, afresh, effects }) {
  if (!(afresh || log.length || effects.length || Object.keys(changes).length)) return;
  const before = afresh ? { log: [] } : state.display;
  const display = { ...before, ...changes, log: [...before.log, ...log].slice(-LOG_KEPT) };
  if (changes.preferences || afresh) {
    preferences = { ...preferences, ...changes.preferences, language };
    remember("preferences", preferences);
  }
  Object.assign(state, { display, online: true, failed: false, end: null });
  due.effects.push(...effects);
  if (!afresh) due.entries.push(...log);
  // A slow phone draws only the last of a burst. A hidden tab must still ring and change its title.
  cancelAnimationFrame(due.drawing);
  if (document.hidden) catchUp();
  else due.drawing = requestAnimationFrame(catchUp);
}

function catchUp() {
  const acts = due.effects.splice(0).map((effect) => prepare(effect, OWN_INTENTS.open_talk));
  update();
  for (const act of acts) act();
  for (const entry of due.entries.splice(0)) announce(entry);
  showTalk(state.display?.board);
}

function update(changes = {}) {
  Object.assign(state, changes);
  speak(preferences.language);
  const isDark =
    preferences.theme === "dark" || (preferences.theme !== "light" && prefersDark.matches);
  root.dataset.theme = isDark ? "dark" : "light";
  root.toggleAttribute("data-still", preferences.animations === false);
  document.title = (state.online && state.display.window_title) || "UNO";

  const asked = document.querySelector(".question");
  const before = spaceForHand();
  draw(app, page(state, before));
  if (spaceForHand().width !== before.width) draw(app, page(state, spaceForHand()));
  drawDialog(sheet(state));
  const question = document.querySelector(".question");
  if (question && question !== asked) beginQuestion(question);
}

/** The hand is as wide as the prompt above it, which is known only once that has been drawn. */
function spaceForHand() {
  return { width: (app.querySelector(".status") ?? app).clientWidth, height: app.clientHeight };
}

function drawDialog(content) {
  if (content) draw(dialog, content);
  if (content && !dialog.open) dialog.showModal();
  if (!content && dialog.open) {
    dialog.close();
    draw(dialog);
  }
}

function beginQuestion(question) {
  const first = question.querySelector("[data-first]");
  first?.focus();
  first?.select?.();
  if (state.display.question.from_the_end) first.scrollTop = first.scrollHeight;
}

/** The intents that concern only the page. */
const OWN_INTENTS = {
  open_talk() {
    update({ talking: true });
    document.getElementById("chat").focus();
  },
  close_talk() {
    document.getElementById("chat").blur();
    update({ talking: false });
  },
  toggle_reactions: () => update({ reacting: !state.reacting }),
  reconnect() {
    update({ display: null, end: null });
    connection.open();
  },
};

function send(intent) {
  if (intent.is in OWN_INTENTS) return OWN_INTENTS[intent.is]();
  if (state.reacting) update({ reacting: false });
  const sent = state.online && connection.send(intent);
  // One who clicked into the box stays there, or their next line would be taken for moves.
  if (sent && ["chat", "react"].includes(intent.is) && state.talking) OWN_INTENTS.close_talk();
  return sent;
}

/** The controller closes a question. If the browser does so first, the next drawing reopens it. */
function goBack(event) {
  event.preventDefault();
  send({ is: "back", question: state.display.question.id });
}

dialog.addEventListener("cancel", goBack);
dialog.addEventListener("click", (event) => event.target === dialog && goBack(event));
prefersDark.addEventListener("change", () => update());
window.addEventListener("resize", () => update());
window.addEventListener("hashchange", () => location.reload());
listen(send);
update();
connection.open();
