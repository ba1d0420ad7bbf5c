// A replay: the table with its hands laid open, a timeline of the round, and the buttons to move in it.

import { smallCard } from "./cards.js";
import { el, icon } from "./dom.js";
import { scores } from "./scores.js";
import { table } from "./table.js";
import { talkButton } from "./talk.js";
import { line } from "./text.js";

/** A finger could not tell more parts of the timeline apart. */
const MOST_STRETCHES = 60;

/** `prompt` is the page's own, which also says if the connection is lost. */
export function replay({ display, online, read }, prompt) {
  const { board, replay: shown } = display;
  const moved = shown.log.findLast((entry) => !entry.is_aside);
  const told = display.feedback.length ? display.feedback : (moved?.line ?? []);
  const note = display.note.length > 0 && el("p.note", {}, line(display.note));
  const actions = Object.fromEntries(display.actions.map((action) => [action.id, action]));
  const button = (id, drawing) => actions[id] && control(actions[id], drawing, online);
  // At one of a review's mistakes, leaving is the way back to it.
  const toReview = button("review") ?? button("leave");
  return el(
    "main.game.replay",
    {
      key: "replay",
      "data-colour": board && (board.piles.colour ?? "W"),
      "data-side": board?.side,
      "data-offline": !online,
    },
    el(
      "header.top",
      {},
      el("h1", {}, display.connection),
      el("p.title", {}, display.title_parts[0]),
      button("leave", "icon-close"),
    ),
    board ? watchedTable(display) : scores(display),
    el("div.told", {}, el("p.moved", { role: "status" }, line(told)), prompt, note),
    board && hands(board, shown),
    timeline(shown, display.title),
    el(
      "div.transport",
      {},
      button("moments", "icon-moments"),
      button("step_back", "icon-step-back"),
      button("run", shown.is_running ? "icon-pause" : "icon-run"),
      button("step_on", "icon-step-on"),
      button("next_seat", "icon-view"),
    ),
    el("footer.bottom", {}, talkButton(display, read), button("rounds"), toReview),
  );
}

/** Nothing can be drawn from this pile. The last move is told under the table, at every size. */
function watchedTable(display) {
  const drawn = table({ ...display, log: [] });
  drawn.querySelector(".pile").disabled = true;
  return drawn;
}

/** Every hand, or only that of the seat from which the match is seen. */
function hands({ seats, hand }, { hands: open, seat }) {
  const rows = seats.map(({ name, in_turn: inTurn }, number) => {
    const cards = number === seat ? hand.map(({ face }) => face) : open[number];
    return (
      cards &&
      el(
        "li",
        { key: number, "aria-current": inTurn && "true" },
        el("bdi.name", {}, name),
        el("span.faces", {}, cards.map(smallCard)),
      )
    );
  });
  return el("ul.open-hands.scrolls", { vars: { seats: seats.length }, tabindex: 0 }, rows);
}

/** The round from its deal to its result, with its big moments marked. A tap goes there. */
function timeline({ step, steps, moments }, label) {
  const count = Math.min(steps + 1, MOST_STRETCHES);
  const stretchOf = (each) => Math.round((each * (count - 1)) / steps);
  const stretches = Array.from({ length: count }, (_, place) => {
    const moment = moments.findLast((each) => stretchOf(each) === place);
    return el("i", {
      intent: { is: "seek", step: moment ?? Math.round((place * steps) / (count - 1)) },
      "data-moment": moment !== undefined,
    });
  });
  const range = { "aria-valuenow": step, "aria-valuemax": steps, "aria-label": label };
  const vars = { done: step / steps, stretches: count };
  return el("div.timeline", { role: "progressbar", ...range, vars }, stretches);
}

function control({ id, label, focused }, drawing, isEnabled) {
  const attributes = {
    key: id,
    intent: { is: "do", action: id },
    disabled: !isEnabled,
    "data-cursor": focused,
  };
  if (!drawing) return el("button.button", attributes, el("span", {}, label));
  return el("button.round", { ...attributes, "aria-label": label, title: label }, icon(drawing));
}
