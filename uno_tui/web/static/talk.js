// The log and the chat: a column beside a wide table, and a drawer over a narrow one.

import { el, icon } from "./dom.js";
import { line, words } from "./text.js";

const MOVES_SHOWN = 40;
const LINES_SHOWN = 100;

export function talk(display, isOpen) {
  const { log } = display;
  const moves = log.filter((entry) => entry.kind === "move").slice(-MOVES_SHOWN);
  const said = log.filter((entry) => entry.kind !== "move").slice(-LINES_SHOWN);
  return el(
    "aside.talk",
    { "aria-label": words.log, "data-open": isOpen },
    el(
      "header",
      {},
      el("h2", {}, words.log),
      el(
        "button.round",
        { intent: { is: "close_talk" }, "aria-label": words.close },
        icon("icon-close"),
      ),
    ),
    moves.length > 0 && el("div.moves.scrolls", {}, entries(moves)),
    el("div.said.scrolls", {}, entries(said)),
    reactions(display),
    el(
      "form.entry",
      { "data-submits": JSON.stringify({ is: "chat" }) },
      el("input", {
        id: "chat",
        name: "text",
        maxlength: 1000,
        autocomplete: "off",
        enterkeyhint: "send",
        placeholder: words.say,
        "aria-label": words.say,
      }),
      el("button.round", { "aria-label": words.send }, icon("icon-send")),
    ),
  );
}

export function reactions(display) {
  const buttons = display.reactions.map(({ id, label, hint }) =>
    el(
      "button.round",
      { intent: { is: "react", reaction: id }, "aria-label": hint, title: hint },
      label,
    ),
  );
  return el("div.reactions", {}, buttons);
}

function entries(log) {
  const items = log.map((each) =>
    el("li", { key: each.id, "data-kind": each.kind }, line(each.line)),
  );
  return el("ol", {}, items);
}

/** The last thing said. It stands in for the column where that does not fit, and opens it. */
export function talkButton({ log, actions }, read) {
  const last = log.findLast((entry) => entry.kind === "chat");
  return el(
    "button.last-said",
    {
      intent: { is: "open_talk" },
      "aria-label": words.log,
      "data-unread": last?.id > read,
      "data-cursor": actions.some(({ id, focused }) => id === "talk" && focused),
    },
    icon("icon-talk"),
    el("span", { key: last?.id }, last ? line(last.line) : words.say),
  );
}
