// The player's own cards: one fan, or as many rows as it takes to leave each a thumb's width.

import { card } from "./cards.js";
import { el } from "./dom.js";
import { words } from "./text.js";

const THUMB = 44;
const SMALLEST = 52;
const ROW_MARGIN = 4;
/** The outer cards of a fan lean outwards and hang down, and need room to do so. */
const FAN_MARGIN = 18;
const FAN_DROP = 12;
const CARD_HEIGHT = 1.5;
/** What a hand has above and below its cards, and the most of the window that it may take. */
const PADDING = 20;
const SHARE = 0.38;

let lastRoom = { width: 360, height: 240, window: 640 };
let lastFitting = "";

/** How much room the hand has is known only once all else is drawn, so that may take two goes. */
export function drawWithHand(draw) {
  draw(lastRoom);
  const element = document.querySelector(".hand");
  if (!element) return;
  const room = measuredRoom();
  if (JSON.stringify(room) !== JSON.stringify(lastRoom)) draw(room);
  const fitting = [...element.querySelectorAll("[data-fits]")].map((each) => each.dataset.key);
  if (fitting.length && String(fitting) !== lastFitting) element.scrollTop = 0;
  [lastRoom, lastFitting] = [room, String(fitting)];
}

function measuredRoom() {
  const [game, table, status] = [".game", ".table", ".status"].map((selector) =>
    document.querySelector(selector),
  );
  const others = [...game.children].filter((each) => !each.matches(".table, .hand, .reactions"));
  const left = others.reduce((height, each) => height - each.offsetHeight, game.clientHeight);
  const isUnderTable = status.offsetTop >= table.offsetTop + table.offsetHeight - 1;
  const underTable = left - Number.parseFloat(getComputedStyle(table).minHeight);
  const height = isUnderTable ? Math.min(underTable, SHARE * game.clientHeight) : left;
  return { width: status.clientWidth, height: height - PADDING, window: game.clientHeight };
}

export function hand({ hand: cards, cursor }, room) {
  const roomy = roomyLayout(cards.length, room);
  const layout = heightOf(roomy) <= room.height ? roomy : tightLayout(cards.length, room);
  const { width, perRow, step, rows, rowStep, isFan } = layout;
  const seen = {};
  const held = cards.map((each, index) => {
    seen[each.face.code] = (seen[each.face.code] ?? 0) + 1;
    return { ...each, index, copy: seen[each.face.code] };
  });
  // Of a hand that has to scroll, what can be played comes first, and so is in view.
  if (heightOf(layout) > room.height) held.sort((a, b) => b.fits - a.fits);
  const buttons = held.map((each, place) => {
    const { face, fits, why_not, faded, picked, lifted, key, index, copy } = each;
    const row = Math.floor(place / perRow);
    const inRow = Math.min(perRow, cards.length - row * perRow);
    const offset = (place % perRow) - (inRow - 1) / 2;
    const bend = isFan ? offset / Math.max(3, inRow / 2) : 0;
    const isCovered = row < rows - 1;
    return el(
      "button.held",
      {
        key: `${face.code} ${copy}`,
        intent: { is: "tap", index, code: face.code },
        "aria-label": face.name,
        "aria-description": why_not || false,
        "aria-pressed": (picked > 0 || lifted) && "true",
        "data-fits": fits && !faded,
        "data-faded": faded,
        "data-covered": isCovered,
        "data-cursor": index === cursor,
        tabindex: fits ? 0 : -1,
        vars: {
          x: `${offset * step}px`,
          y: `${row * rowStep + bend * bend * FAN_DROP}px`,
          tilt: `${bend * 6}deg`,
          "bare-width": `${place % perRow === inRow - 1 ? width : step}px`,
          "bare-height": `${isCovered ? rowStep : width * CARD_HEIGHT}px`,
        },
      },
      card(face),
      key && el("kbd", { "aria-hidden": "true" }, key),
      picked > 0 && el("span.order", {}, picked),
    );
  });
  const vars = { w: `${width}px`, room: `${room.height + PADDING}px` };
  return el(
    "div.hand",
    { role: "group", "aria-label": words.hand, "data-rows": rows, vars },
    el("div.cards", { vars: { height: `${heightOf(layout)}px` } }, buttons),
  );
}

function heightOf({ rows, rowStep, width, isFan }) {
  return (rows - 1) * rowStep + width * CARD_HEIGHT + (isFan ? FAN_DROP : 0);
}

/** The largest cards that make one fan, or else smaller ones in rows of equal length. */
function roomyLayout(count, room) {
  const largest = Math.max(60, Math.min(104, room.width / 4.6, room.window / 8));
  const isFan = count <= cardsAcross(largest * 0.8, room.width - 2 * FAN_MARGIN);
  const across = room.width - 2 * (isFan ? FAN_MARGIN : ROW_MARGIN);
  const rows = isFan
    ? 1
    : Math.ceil(count / cardsAcross(Math.max(SMALLEST, largest * 0.65), across));
  const layout = inRows(count, rows, across, largest * Math.max(0.72, 1.15 - 0.15 * rows));
  return { ...layout, isFan, rowStep: Math.max(THUMB + 2, layout.width * 0.72) };
}

/** As few rows as leave each card a thumb's width and height. */
function tightLayout(count, room) {
  const across = room.width - 2 * ROW_MARGIN;
  const rows = Math.ceil(count / cardsAcross(THUMB, across));
  const widest = Math.floor((room.height - (rows - 1) * THUMB) / CARD_HEIGHT);
  const layout = inRows(count, rows, across, Math.min(SMALLEST, widest));
  return { ...layout, isFan: false, rowStep: THUMB };
}

function cardsAcross(width, across) {
  return Math.max(1, Math.floor((across - width) / THUMB) + 1);
}

function inRows(count, rows, across, widest) {
  const perRow = Math.ceil(count / rows);
  const width = Math.min(across - (perRow - 1) * THUMB, Math.max(THUMB, widest));
  const step = Math.min(width * 0.8, (across - width) / Math.max(1, perRow - 1));
  return { width, perRow, rows, step: Math.max(THUMB, step) };
}
