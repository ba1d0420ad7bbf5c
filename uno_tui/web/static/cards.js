// Cards, drawn from what the controller says is on them. An unknown sign is shown as text.

import { el, icon } from "./dom.js";

/** Fonts disagree on these signs, or lack them. */
const DRAWN_SIGNS = {
  "⊘": "sign-skip",
  "⇄": "sign-reverse",
  "★": "sign-wild",
  "☆": "sign-blank",
  "↻": "sign-skip-everyone",
  "⇊": "sign-discard-all",
  "◐": "sign-flip",
  "↔": "sign-swap",
  "≈": "sign-shuffle",
  "●": "sign-colour",
};

export function card(face, attributes = {}) {
  const sign = () =>
    [...face.sign].map((each) => (each in DRAWN_SIGNS ? icon(DRAWN_SIGNS[each]) : each));
  const corner = () => el("span.corner", {}, el("b", {}, sign()), el("small", {}, face.initial));
  return el(
    "span.card",
    {
      role: "img",
      "aria-label": face.name,
      "data-colour": face.colour,
      "data-sign": face.sign,
      vars: { letters: face.sign.length },
      ...attributes,
    },
    el("span.oval"),
    el("b.sign", {}, sign()),
    corner(),
    corner(),
  );
}

export function cardBack(attributes = {}) {
  return el(
    "span.card.back",
    { "aria-hidden": "true", ...attributes },
    el("span.oval"),
    el("b.sign", {}, "UNO"),
  );
}

/** A card as small as a word. */
export function smallCard(face) {
  const attributes = { role: "img", "aria-label": face.name, "data-colour": face.colour };
  return el("span.small-card", attributes, face.label);
}

/** Four cards in a fan, under the game's name. */
export function logo() {
  const cards = [..."RYGB"].map((colour, place) =>
    el("span.card", { "data-colour": colour, vars: { offset: place - 1.5 } }, el("span.oval")),
  );
  return el("h1.logo", {}, cards, el("span.name", {}, "UNO"));
}
