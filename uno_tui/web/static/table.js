// A round in play: the seats round the table, the piles on it, and an inline choice over them.

import { card, cardBack, smallCard } from "./cards.js";
import { el, icon } from "./dom.js";
import { line, styledAs, words } from "./text.js";

const BACKS_SHOWN = 10;
/** With the count, they fill three rows, or at a crowded table two. */
const IDLE_FACES_SHOWN = { usual: 11, crowded: 5 };

export function table({ board, question, log }) {
  const { near, left, far, right } = places(board.seats);
  const faces = IDLE_FACES_SHOWN[left.length > 1 ? "crowded" : "usual"];
  const seat = (row) => seatWith(faces, row);
  const lastMove = log.findLast((entry) => entry.kind === "move");
  return el(
    "div.table",
    { "data-per-side": left.length, "data-two-sided": board.side_name !== "" },
    el("div.felt"),
    el("div.side.left", {}, left.map(seat)),
    el("div.side.far", {}, far.map(seat)),
    el("div.side.right", {}, right.map(seat)),
    el(
      "div.centre",
      {},
      piles(board.piles),
      lastMove && el("p.last-move", { key: lastMove.id }, line(lastMove.line)),
      question?.inline && inlineChoice(question),
    ),
    el("div.side.near", {}, seat(near)),
  );
}

/** The player sits at the near side, and the others follow clockwise. */
function places(seats) {
  const numbered = seats.map((each, number) => ({ ...each, number }));
  const own = Math.max(
    0,
    seats.findIndex((each) => each.is_you),
  );
  const others = [...numbered.slice(own + 1), ...numbered.slice(0, own)];
  const perSide = Math.min(2, Math.floor(others.length / 3));
  return {
    near: numbered[own],
    left: others.slice(0, perSide),
    far: others.slice(perSide, others.length - perSide),
    right: others.slice(others.length - perSide),
  };
}

function seatWith(faces, row) {
  const count = el("b.count", { role: "img", "aria-label": row.cards_label }, row.cards);
  return el(
    "div.seat",
    {
      key: row.number,
      role: "group",
      "aria-label": row.name,
      "aria-current": row.in_turn && "true",
      "data-seat": row.number,
      "data-you": row.is_you,
    },
    row.backs.length
      ? idleFaces(row.backs, faces, count)
      : el("div.fan", {}, !row.is_you && backs(row.cards), count),
    el(
      "div.plate",
      {},
      el("bdi.name", {}, row.name),
      [row.tag, row.score_label].map((each) => each && el("small", {}, each)),
    ),
    el(
      "div.badges",
      {},
      row.status && el("span.badge", { key: row.status, ...styledAs(row.status_role) }, row.status),
      row.is_next && !row.in_turn && el("span.badge", {}, words.next),
    ),
  );
}

function backs(count) {
  const shown = Math.min(count, BACKS_SHOWN);
  const spread = Math.min(14, 72 / shown);
  return Array.from({ length: shown }, (_, place) =>
    el("i", { vars: { angle: `${(place - (shown - 1) / 2) * spread}deg` } }),
  );
}

/** The backs of a two-sided hand. A tap lists them all. */
function idleFaces(faces, most, count) {
  const shown = faces.length > most ? faces.slice(0, most - 1) : faces;
  return el(
    "div.idle-faces.fan",
    { intent: { is: "do", action: "backs" } },
    count,
    shown.map(smallCard),
    shown.length < faces.length && el("span.small-card", { "data-colour": "W" }, "…"),
  );
}

/** A card lies at an angle of its own, which it keeps as others come to lie on it. */
function discard(face, isTop) {
  const tilt = [...face.code].reduce((sum, letter) => sum * 17 + letter.charCodeAt(0) * 11, 0) % 31;
  const vars = { letters: face.sign.length, tilt: `${tilt - 15}deg` };
  return card(face, { "aria-hidden": !isTop && "true", vars });
}

function piles(piles) {
  return el(
    "div.piles",
    {},
    el(
      "div.direction",
      { role: "img", "aria-label": piles.direction_name, vars: { way: piles.direction } },
      icon("icon-direction"),
    ),
    el(
      "button.pile",
      {
        intent: { is: "do", action: "draw" },
        "aria-label": [words.pile, piles.draw_label, piles.draw_back?.name]
          .filter(Boolean)
          .join(words.comma),
      },
      piles.draw_back ? card(piles.draw_back) : cardBack(),
    ),
    el(
      "div.discards",
      {},
      piles.under.map((face) => discard(face, false)),
      discard(piles.top, true),
      piles.owed_label &&
        el(
          "b.owed",
          { key: piles.owed, role: "img", "aria-label": piles.owed_label },
          `+${piles.owed || "?"}`,
        ),
    ),
    el(
      "div.captions",
      {},
      el("span.caption", { "aria-hidden": "true" }, piles.draw_label),
      piles.colour_name && el("span.caption.in-force", {}, piles.colour_name),
    ),
  );
}

function inlineChoice({ id, title, options, highlighted }) {
  const buttons = options.map((option, place) =>
    el(
      "button",
      {
        key: `${id} ${option.id}`,
        intent: { is: "answer", question: id, option: option.id },
        "data-colour": styledAs(option.role)["data-colour"],
        "data-cursor": place === highlighted,
      },
      option.label,
    ),
  );
  return el("div.inline-choice", { role: "group", "aria-label": title }, buttons);
}
