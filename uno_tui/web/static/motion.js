// What moves for a moment: flying cards, banners and confetti. None takes a tap.

import { cardBack } from "./cards.js";
import { el } from "./dom.js";

const FLIGHT = { duration: 420, easing: "cubic-bezier(.2, .8, .2, 1)", fill: "backwards" };
const STAGGER_MS = 70;
const BANNER_MS = 1500;
const MOST_FLYING = 8;
const CONFETTI = 60;

const overlay = document.getElementById("overlay");
const reduced = matchMedia("(prefers-reduced-motion: reduce)");
const boxOf = (selector) => document.querySelector(selector)?.getBoundingClientRect();
const middle = (box) => ({ x: box.left + box.width / 2, y: box.top + box.height / 2 });

/** Where a seat's cards are. For the player's own, that is the card last chosen. */
export function placeOf(seat) {
  const isOwn = document.querySelector(`[data-seat="${seat}"][data-you]`);
  return (isOwn && boxOf(".held[data-cursor]")) || boxOf(`[data-seat="${seat}"] .fan`);
}

/** The top discards, which are drawn already, arrive from `origin`. */
export function flyToDiscards(count, origin) {
  if (reduced.matches || !origin) return;
  [...document.querySelectorAll(".discards .card")].slice(-count).forEach((card, place) => {
    const start = { ...displaced(card, origin), rotate: "-40deg", offset: 0 };
    card.animate([start], { ...FLIGHT, delay: place * STAGGER_MS });
  });
}

export function flyFromPile(count, seat) {
  const [pile, target] = [boxOf(".pile .card"), placeOf(seat)];
  if (reduced.matches || !pile || !target) return;
  for (let place = 0; place < Math.min(count, MOST_FLYING); place++) {
    const vars = { w: `${pile.width}px`, left: `${pile.left}px`, top: `${pile.top}px` };
    const back = overlay.appendChild(cardBack({ vars }));
    const end = { ...displaced(back, target), rotate: "20deg", opacity: 0 };
    const flight = back.animate([{ opacity: 1, offset: 0.85 }, end], {
      ...FLIGHT,
      easing: "ease-in-out",
      delay: place * STAGGER_MS,
    });
    flight.onfinish = () => back.remove();
  }
}

/** The keyframe that puts an element over a box. */
function displaced(element, box) {
  const [from, to] = [middle(element.getBoundingClientRect()), middle(box)];
  const scale = Math.min(1, box.height / element.offsetHeight);
  return { translate: `${to.x - from.x}px ${to.y - from.y}px`, scale };
}

/** A banner above the piles. The result's own headline does for a win. */
export function celebrate({ kind, text }) {
  const piles = boxOf(".piles");
  overlay.querySelector(".banner")?.remove();
  if (piles) {
    const widest = `${0.88 * boxOf(".table").width}px`;
    const vars = { left: `${middle(piles).x}px`, top: `${piles.top}px`, widest };
    showFor(BANNER_MS, el("div.banner", { "data-kind": kind, vars }, text));
  } else if (!reduced.matches) {
    throwConfetti();
  }
}

function throwConfetti() {
  const pieces = Array.from({ length: CONFETTI }, (_, number) =>
    el("i", {
      "data-colour": "RYGB"[number % 4],
      vars: { x: Math.random(), drift: Math.random() - 0.5, lag: Math.random() },
    }),
  );
  showFor(2 * BANNER_MS, el("div.confetti", {}, pieces));
}

function showFor(milliseconds, element) {
  setTimeout(() => element.remove(), milliseconds);
  return overlay.appendChild(element);
}
