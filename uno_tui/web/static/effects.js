// What the page does once for a frame, as opposed to what it shows.

import { copy, ring } from "./device.js";
import { el } from "./dom.js";
import { celebrate, flyFromPile, flyToDiscards, placeOf, speakAt } from "./motion.js";
import { textOf } from "./text.js";

const ANNOUNCEMENTS_KEPT = 20;

const announcements = document.getElementById("announcements");

/**
 * Call this before a frame is drawn, while the cards are still where they fly from, and call
 * what it returns afterwards. An effect that the page does not know is skipped.
 */
export function prepare(effect, openTalk) {
  const origin = effect.is === "played" ? placeOf(effect.seat) : null;
  const acts = {
    bell: ring,
    copy: () => copy(effect.text),
    open_chat: () => openChatWith(openTalk, "", effect.text),
    return_line: () => openChatWith(openTalk, effect.text),
    played: () => flyToDiscards(effect.cards.length, origin),
    drawn: () => flyFromPile(effect.count, effect.seat),
    moment: () => celebrate(effect),
  };
  return () => acts[effect.is]?.();
}

function openChatWith(openTalk, before, after = "") {
  openTalk();
  const box = document.getElementById("chat");
  box.value = before + box.value + after;
}

/** Read a new entry of the log to a screen reader. */
export function announce({ line }) {
  announcements.append(el("p", {}, textOf(line)));
  if (announcements.childElementCount > ANNOUNCEMENTS_KEPT) announcements.firstChild.remove();
}

let lastSaid = [];

/** Show at each seat what its player has just said. */
export function showTalk(board) {
  const said = board?.seats.map(({ says }) => says) ?? [];
  said.forEach((text, seat) => {
    if (text && text !== lastSaid[seat]) speakAt(seat, text);
  });
  lastSaid = said;
}
