// The lobby: who is here, the rules, and the links that lead to the table.

import { el, svg } from "./dom.js";
import { standings } from "./standings.js";
import { avatar, line, paragraph, words } from "./text.js";

const QUIET_ZONE = 4;

export function lobby(display) {
  const { people, rules, invitations, notices } = display.lobby;
  const underCursor = display.actions.find((action) => action.focused)?.id;
  return el(
    "div.lobby.scrolls",
    {},
    el(
      "section.gathering",
      { "aria-label": words.players },
      el("div.felt"),
      el("ul", {}, people.map(person)),
    ),
    el("section.box.rules", {}, el("h2", {}, words.rules), rules.map(paragraph)),
    display.standings.map(standings),
    invitations.map((each) => invitation(each, each.action === underCursor)),
    notices.map((notice) => el("p.notice", {}, line(notice))),
  );
}

function person({ number, name, notes, says }) {
  return el(
    "li.person",
    { key: name, "data-watching": number === null },
    avatar(name),
    el("bdi.name", {}, name),
    el("small", {}, notes),
    says && el("span.bubble", { key: says, "data-emoji": true }, says),
  );
}

function invitation({ action, caption, text, footnote, qr }, hasCursor) {
  return el(
    "section.box.invitation",
    { key: action, "data-private": action === "copy_way_back" },
    qr?.length > 0 && qrCode(qr),
    el(
      "div",
      {},
      el("p", {}, caption),
      el(
        "div.link",
        {},
        el("code", {}, text),
        el(
          "button.button",
          { intent: { is: "do", action }, "data-copies": text, "data-cursor": hasCursor },
          words.copy,
        ),
      ),
      footnote && el("small", {}, footnote),
    ),
  );
}

/** `rows` are strings of 0 and 1. */
export function qrCode(rows) {
  const squares = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = [-QUIET_ZONE, -QUIET_ZONE, side, side].join(" ");
  return svg(
    "svg.qr",
    { viewBox, role: "img", "aria-label": words.qr },
    svg("path", { d: squares.join("") }),
  );
}
