// The player's own cards: one fan, or as many rows as it takes to leave each a thumb's width.

import { card } from "./cards.js";
import { el } from "./dom.js";
import { words } from "./text.js";

const THUMB = 44;
const SMALLEST = 52;
const ROW_MARGIN = 6;
/** The outer cards of a fan lean outwards, and need room to do so. */
const FAN_MARGIN = 18;
const CARD_HEIGHT = 1.5;

/** `space` is the width and the height of the part of the window that the game has. */
export function hand({ hand: cards, cursor }, space) {
  const { width, perRow, step, rows, isFan } = layout(cards.length, space);
  const rowStep = Math.max(THUMB + 2, width * 0.72);
  const seen = {};
  const buttons = cards.map(({ face, fits, why_not, faded, picked, key }, index) => {
    const row = Math.floor(index / perRow);
    const inRow = Math.min(perRow, cards.length - row * perRow);
    const offset = (index % perRow) - (inRow - 1) / 2;
    const bend = isFan ? offset / Math.max(3, inRow / 2) : 0;
    const isCovered = row < rows - 1;
    seen[face.code] = (seen[face.code] ?? 0) + 1;
    return el(
      "button.held",
      {
        key: `${face.code} ${seen[face.code]}`,
        intent: { is: "tap", index, code: face.code },
        "aria-label": face.name,
        "aria-description": why_not || false,
        "aria-pressed": picked > 0 && "true",
        "data-fits": fits && !faded,
        "data-faded": faded,
        "data-covered": isCovered,
        "data-cursor": index === cursor,
        tabindex: fits ? 0 : -1,
        vars: {
          x: `${offset * step}px`,
          y: `${row * rowStep + bend * bend * 12}px`,
          tilt: `${bend * 6}deg`,
          "bare-width": `${index % perRow === inRow - 1 ? width : step}px`,
          "bare-height": `${isCovered ? rowStep : width * CARD_HEIGHT}px`,
        },
      },
      card(face),
      key && el("kbd", { "aria-hidden": "true" }, key),
      picked > 0 && el("span.order", {}, picked),
    );
  });
  const height = (rows - 1) * rowStep + width * CARD_HEIGHT + (isFan ? 12 : 0);
  return el(
    "div.hand",
    { role: "group", "aria-label": words.hand, "data-rows": rows, vars: { w: `${width}px` } },
    el("div.cards", { vars: { height: `${height}px` } }, buttons),
  );
}

/** The largest cards that make one fan, or else smaller ones in rows of equal length. */
function layout(count, space) {
  const largest = Math.max(60, Math.min(104, space.width / 4.6, space.height / 8));
  const fitting = (width, room) => Math.max(1, Math.floor((room - width) / THUMB) + 1);
  const isFan = count <= fitting(largest * 0.8, space.width - 2 * FAN_MARGIN);
  const room = space.width - 2 * (isFan ? FAN_MARGIN : ROW_MARGIN);
  const rows = isFan ? 1 : Math.ceil(count / fitting(Math.max(SMALLEST, largest * 0.65), room));
  const perRow = Math.ceil(count / rows);
  const width = Math.min(room - (perRow - 1) * THUMB, largest * Math.max(0.72, 1.15 - 0.15 * rows));
  const step = Math.min(width * 0.8, (room - width) / Math.max(1, perRow - 1));
  return { width, perRow, rows, isFan, step: Math.max(THUMB, step) };
}
