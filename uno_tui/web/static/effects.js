// What the page does once for a frame, as opposed to what it shows.

import { buzz, copyIfNew, ring } from "./device.js";
import { el } from "./dom.js";
import { celebrate, flyFromPile, flyToDiscards, placeOf } from "./motion.js";
import { spoken } from "./text.js";

const ANNOUNCEMENTS_KEPT = 20;

/**
 * Call this before a frame is drawn, while the cards are still where they fly from, and call
 * what it returns afterwards. An effect that the page does not know is skipped.
 */
export function prepare(effect, openTalk) {
  const origin = effect.is === "played" ? placeOf(effect.seat) : null;
  const acts = {
    bell: ring,
    notify: buzz,
    copy: () => copyIfNew(effect.text),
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

/** Read a new entry of the log to a screen reader, which hears nothing outside an open dialog. */
export function announce({ line }) {
  const region = document.querySelector("dialog[open] .announcements, body > .announcements");
  region.append(el("p", {}, spoken(line)));
  if (region.childElementCount > ANNOUNCEMENTS_KEPT) region.firstChild.remove();
}
