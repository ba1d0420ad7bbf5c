// The controller's lines and paragraphs, and the few words that are the page's own.

import { catalogues } from "./catalogues.js";
import { el } from "./dom.js";

/** A letter with its marks, or a whole emoji. */
const FIRST_SIGN = /\p{RI}{2}|.(?:\p{Grapheme_Extend}|\p{Emoji_Modifier}|\u200d.)*/u;
const FIRST_HUE = 20;
const GOLDEN_ANGLE = 137.5;

const hues = new Map();

/** The page's own labels, in the language last given to `speak`. */
export const words = {};

export function speak(language) {
  Object.assign(words, catalogues[language]);
  document.documentElement.lang = language;
}

/** The first of these languages that the game has. */
export function firstKnown(languages) {
  return languages.map((tag) => tag?.split("-")[0]).find((each) => each in catalogues) ?? "en";
}

/** A line is a list of [text, role]. A role such as "card.R" also names a colour. */
export function line(stretches) {
  return stretches.map(([text, role]) => {
    const name = cardNamed(text, role);
    return el("span", { ...styledAs(role), role: name && "img", "aria-label": name }, text);
  });
}

/** A line as it is read out: "yellow 4", where the eye gets "Y4". */
export function spoken(stretches) {
  return stretches.map(([text, role]) => cardNamed(text, role) ?? text).join("");
}

function cardNamed(text, role) {
  return role.startsWith("card.") ? words[`card ${text.trim()}`] : undefined;
}

export function styledAs(role) {
  const [name, colour] = role.split(".");
  return { "data-role": name, "data-colour": colour };
}

export function textOf(stretches) {
  return stretches.map(([text]) => text).join("");
}

export function paragraph({ line: body, head, is_heading, needs_keyboard }) {
  const attributes = { "data-needs-keyboard": needs_keyboard };
  if (is_heading) return el("h3", attributes, line(body));
  if (!head.length) return el("p", attributes, line(body));
  const isBullet = textOf(head) === "•";
  return el(
    "p.item",
    { ...attributes, "data-bullet": isBullet },
    el("span.head", { "aria-hidden": isBullet && "true" }, line(head)),
    el("span", {}, line(body)),
  );
}

/** A disc with a name's first letter. */
export function avatar(name) {
  const hue = hueOf(name);
  const [initial] = name.match(FIRST_SIGN);
  return el("span.avatar", { vars: { hue }, "aria-hidden": "true" }, initial.toUpperCase());
}

/** A name keeps the hue that it got when first seen, which is far from those before it. */
export function hueOf(name) {
  if (!hues.has(name)) hues.set(name, (FIRST_HUE + hues.size * GOLDEN_ANGLE) % 360);
  return hues.get(name);
}
