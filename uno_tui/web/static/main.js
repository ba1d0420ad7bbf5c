// Keeps what the door has sent, draws it, and sends the player's intents back.

import { catchBack, onBack } from "./back.js";
import { showTalk } from "./bubbles.js";
import { Connection } from "./connection.js";
import { recall } from "./device.js";
import { draw } from "./dom.js";
import { followForm, forgetDrafts, restoreDrafts } from "./drafts.js";
import { announce, prepare } from "./effects.js";
import { followTheCursor } from "./hall.js";
import { drawWithHand } from "./hand.js";
import { listen } from "./input.js";
import { page, sheet } from "./page.js";
import { guardTaps, noteLayout } from "./taps.js";
import { firstKnown, speak } from "./text.js";
import { stayAwake } from "./wake.js";

const LOG_KEPT = 400;

const root = document.documentElement;
const app = document.getElementById("app");
const dialog = document.getElementById("sheet");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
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
  /** The id of the log's last entry when the chat was last open. */
  read: 0,
};

/** What has arrived since the page was last drawn. */
const due = { effects: [], entries: [], drawing: 0 };

const connection = new Connection({
  hello: (unasked) => ({ page: pageId, unasked, preferences }),
  message(message) {
    if (message.is === "frame") takeFrame(message);
    if (message.is === "end") update({ online: false, end: message });
  },
  loss: () => update({ online: false, failed: true }),
});

function takeFrame({ language, changes, log, afresh, effects }) {
  if (changes.preferences?.name) connection.remember("name", changes.preferences.name);
  if (!(afresh || log.length || effects.length || Object.keys(changes).length)) return;
  const before = afresh ? { log: [] } : state.display;
  const display = { ...before, ...changes, log: [...before.log, ...log].slice(-LOG_KEPT) };
  if (changes.preferences || afresh) {
    preferences = { ...preferences, ...changes.preferences, language };
    connection.remember("preferences", preferences);
  }
  Object.assign(state, { display, online: true, failed: false, end: null });
  for (const answer of followForm(display.question, afresh)) connection.send(answer);
  due.effects.push(...effects);
  if (afresh) state.read = log.at(-1)?.id ?? 0;
  else due.entries.push(...log);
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
  drawWithHand((room) => draw(app, page(state, room)));
  drawDialog(sheet(state));
  restoreDrafts();
  followTheCursor();
  const question = document.querySelector(".question");
  if (question && question !== asked) beginQuestion(question);

  const { board, stage } = state.display ?? {};
  showTalk(board?.seats);
  stayAwake(!state.end && ["play", "scores"].includes(stage));
  if (closing()) catchBack();
  noteLayout();
}

function drawDialog(content) {
  draw(document.getElementById("asked"), content);
  if (content && !dialog.open) dialog.showModal();
  if (!content && dialog.open) dialog.close();
}

function beginQuestion(question) {
  const first = question.querySelector("[data-first]");
  first?.focus();
  // What is suggested is there to be typed over, and a draft to be finished.
  first?.setSelectionRange?.(
    first.value === first.defaultValue ? 0 : first.value.length,
    first.value.length,
  );
  if (state.display.question.from_the_end) first.scrollTop = first.scrollHeight;
}

/** The intents that concern only the page. */
const OWN_INTENTS = {
  open_talk() {
    if (!state.talking) update({ talking: true });
    document.getElementById("chat").focus();
  },
  close_talk() {
    document.getElementById("chat").blur();
    update({ talking: false, read: state.display.log.at(-1)?.id ?? 0 });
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
  if (sent && intent.is === "back") forgetDrafts(document.querySelector(".question"));
  if (sent && state.talking) OWN_INTENTS.close_talk();
  return sent;
}

/** The intent that closes what lies uppermost over the table, if anything does. */
function closing() {
  if (state.talking) return { is: "close_talk" };
  const question = state.online && state.display.question;
  if (question && !question.required) return { is: "back", question: question.id };
  if (state.reacting) return { is: "toggle_reactions" };
  return state.online && state.display.replay ? { is: "do", action: "leave" } : null;
}

/** Returns whether there was something to close. */
function goBack() {
  const intent = closing();
  if (intent) send(intent);
  return intent !== null;
}

// The controller closes a question. If the browser does so first, the next drawing reopens it.
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  goBack();
});
// A tap outside is too easily made to throw away what has been filled in.
dialog.addEventListener("click", ({ target }) => {
  if (target === dialog && !dialog.querySelector("input, .field")) goBack();
});
onBack(goBack);
prefersDark.addEventListener("change", () => update());
window.addEventListener("resize", () => update());
document.addEventListener("visibilitychange", () => update());
guardTaps();
listen(send);
update();
connection.open();
