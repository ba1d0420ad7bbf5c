// The whole page, as a function of the state that main.js keeps.

import { logo } from "./cards.js";
import { el, hasIcon, icon } from "./dom.js";
import { hall } from "./hall.js";
import { hand } from "./hand.js";
import { lobby } from "./lobby.js";
import { question } from "./questions.js";
import { replay } from "./replay.js";
import { scores } from "./scores.js";
import { table } from "./table.js";
import { reactions, talk, talkButton } from "./talk.js";
import { line, words } from "./text.js";

/** The moves of a turn. Each has a column of its own, so none ever moves under a finger. */
const IN_COLUMNS = ["uno", "catch", "draw", "keep", "challenge"];

export function page(state, roomForHand) {
  const { display, end } = state;
  if (!isAtTable(state)) return entrance(state);
  if (display.replay) return [replay(state, prompt(state)), talk(display, state.talking)];
  const { board } = display;
  return [
    el(
      "main.game",
      {
        "data-stage": display.stage,
        "data-colour": board && (board.piles.colour ?? "W"),
        "data-side": board?.side,
        "data-needed": display.needs_player,
        "data-offline": !state.online && end?.comes_back !== "never",
      },
      header(state),
      display.hall && hall(display),
      display.lobby && lobby(display),
      board && table(display),
      display.scores && scores(display),
      status(state),
      board?.hand.length > 0 && hand(board, roomForHand),
      footer(state),
      state.reacting && reactions(display),
    ),
    talk(display, state.talking),
  ];
}

/** What is in the dialog, if one is open. It repeats the prompt, which it may cover. */
export function sheet(state) {
  const { display, online, talking } = state;
  // A question waits for the end of a line, or it would take the rest for its answer.
  if (!(online && isAtTable(state) && display.question) || display.question.inline || talking)
    return null;
  return [
    el(`div.reminder${display.needs_player ? "" : ".unseen"}`, {}, prompt(state)),
    question(display.question),
  ];
}

/** The result of a match stays in view when the host then ends the table. */
function isAtTable({ display, end }) {
  if (!display || display.stage === "connecting") return false;
  if (!end || end.comes_back === "by_itself") return true;
  return display.stage === "over" && end.comes_back === "never";
}

/** Before a guest has a place, and after they have lost it. */
function entrance({ display, end, online, failed }) {
  const asked = online && display?.question;
  const sentence = end?.text ?? (failed ? words.lost : words.connecting);
  return el(
    "main.entrance",
    {},
    logo(),
    asked ? question(asked) : el("p.sentence", { role: "status" }, sentence),
    end?.recap && el("p.box", {}, end.recap),
    end?.comes_back === "if_asked" &&
      el("button.button", { intent: { is: "reconnect" }, "data-urgent": true }, words.come_back),
  );
}

function offered({ display, online }, wanted) {
  return online ? display.actions.filter(wanted) : [];
}

function isInHeader({ id, group }) {
  return group === "general" || id === "backs" || id === "hint";
}

/** The actions that have no place of their own elsewhere on the page. */
function listed(state) {
  const invitations = state.display.lobby?.invitations ?? [];
  const placed = ["talk", ...invitations.map((each) => each.action)];
  if (state.display.hall?.banner.length) placed.push("tournament");
  return offered(
    state,
    (action) => !isInHeader(action) && action.group !== "cursor" && !placed.includes(action.id),
  );
}

function header(state) {
  // Every seat shows its score, so the list of them is left to its key.
  const general = offered(state, (action) => isInHeader(action) && action.id !== "scores");
  return el(
    "header.top",
    {},
    el("h1", {}, "UNO"),
    el("p.title", { "data-last": state.display.is_last_round }, state.display.title),
    general
      .toSorted((a, b) => (a.id === "menu") - (b.id === "menu"))
      .map((action) => (hasIcon(`icon-${action.id}`) ? round : button)(action)),
  );
}

/** In a round, buttons that come and go stand beside the prompt, where they do not move the hand. */
function status(state) {
  const { feedback, note, board } = state.display;
  const passing = board ? listed(state).filter(({ id }) => !IN_COLUMNS.includes(id)) : [];
  const second = feedback.length ? feedback : note;
  return el(
    "div.status",
    {},
    el(
      "div.words",
      {},
      prompt(state),
      el("p.note", { role: "status" }, state.online && line(second)),
    ),
    el(
      "div.actions",
      {},
      passing.map((action) => button(action)),
    ),
  );
}

function prompt({ display, online, end }) {
  const { alert, prompt, countdown, question } = display;
  let shown = alert.length ? alert : prompt;
  if (question?.inline) shown = [[question.title, "accent"]];
  if (!online) shown = [[end?.text ?? words.lost, "warning"]];
  return el(
    "p.prompt",
    {},
    el("span", { role: "status" }, line(shown)),
    online && countdown && el("b.countdown", { "data-urgent": countdown.urgent }, countdown.label),
  );
}

function footer(state) {
  const { board } = state.display;
  const actions = listed(state)
    .filter(({ id }) => !board || IN_COLUMNS.includes(id))
    .map((action) =>
      button(action, { "aria-pressed": action.id === "uno" && String(board.uno_armed) }),
    );
  const keys = offered(state, (action) => action.group === "cursor").map(({ key, label }) =>
    el("span", {}, el("kbd", {}, key), label),
  );
  return el(
    `footer.bottom.${board ? "in-columns" : "in-rows"}`,
    {},
    talkButton(state.display, state.read),
    el("p.keys", { "aria-hidden": "true" }, keys),
    el("div.actions", {}, actions),
  );
}

function button({ id, label, key, urgent, copies, enabled, focused }, attributes) {
  return el(
    "button.button",
    {
      key: id,
      intent: { is: "do", action: id },
      "data-urgent": urgent || id === "play",
      "data-copies": copies || false,
      "data-cursor": focused,
      disabled: !enabled,
      ...attributes,
    },
    el("span", {}, label),
    key && el("kbd", { "aria-hidden": "true" }, key),
  );
}

function round({ id, label, key, enabled, focused }) {
  // A row of reactions is quicker than the controller's list of them, and covers less.
  const intent = id === "react" ? { is: "toggle_reactions" } : { is: "do", action: id };
  const attributes = {
    key: id,
    intent,
    "aria-label": label,
    title: key ? `${label} (${key})` : label,
    "data-cursor": focused,
    disabled: !enabled,
  };
  return el("button.round", attributes, icon(`icon-${id}`));
}
