// Speech bubbles: what someone has just said, beside their seat and clear of all that matters.

import { el } from "./dom.js";

const EMOJI = /^\p{Extended_Pictographic}\uFE0F?$/u;
const GAP = 7;
/** The widths and the numbers of lines that are tried. The chat has whatever is cut short. */
const SHAPES = [
  [240, 3],
  [170, 3],
  [240, 2],
  [240, 1],
  [110, 3],
  [110, 1],
  [72, 3],
  [72, 1],
];
/** What a bubble keeps off, and how much worse it is to cover each where there is no other room. */
const OBSTACLES = [
  [".pile, .discards, .caption, .owed, .inline-choice, .top, .status, .hand, .bottom", 1000],
  [".plate, .count, .badge, .idle-faces, .last-move, .bubble[data-side]", 1],
];

const overlay = document.getElementById("overlay");
const boxOf = (element) => element.getBoundingClientRect();

/** Call this after each drawing. */
export function showTalk(seats = []) {
  for (const bubble of overlay.querySelectorAll(".bubble")) {
    bubble.removeAttribute("data-side");
    if (seats[bubble.dataset.key]?.says !== bubble.textContent) bubble.remove();
  }
  seats.forEach(({ says }, key) => {
    const speaker = says && document.querySelector(`[data-seat="${key}"]`);
    if (!speaker) return;
    const bubble =
      overlay.querySelector(`.bubble[data-key="${key}"]`) ??
      overlay.appendChild(
        el("div.bubble", { key, "data-emoji": EMOJI.test(says) }, el("span", {}, says)),
      );
    place(bubble, speaker);
  });
}

/** Take the largest shape and the first side that cover nothing, or else what covers least. */
function place(bubble, seat) {
  const speaker = boxOf(seat);
  const obstacles = OBSTACLES.flatMap(([selector, weight]) =>
    [...document.querySelectorAll(selector)]
      .filter((each) => !(seat.matches("[data-you]") && seat.contains(each)))
      .map((each) => ({ box: boxOf(each), weight })),
  );
  const cost = (spot) =>
    obstacles.reduce((sum, { box, weight }) => sum + weight * overlap(spot.box, box), 0);
  const spots = SHAPES.flatMap(([widest, lines]) => {
    setVars(bubble, { widest: `${widest}px`, lines });
    return spotsRound(seat, bubble).map((spot) => ({ ...spot, widest, lines }));
  });
  const { box, side, widest, lines } = spots.reduce((a, b) => (cost(b) < cost(a) ? b : a));
  const tail = ["below", "above"].includes(side)
    ? within(speaker.x + speaker.width / 2 - box.x, 14, box.width - 14)
    : box.height / 2;
  const pixels = Object.entries({ widest, left: box.x, top: box.y, tail });
  setVars(bubble, { lines, ...Object.fromEntries(pixels.map(([name, n]) => [name, `${n}px`])) });
  bubble.dataset.side = side;
}

/** The player's own words may also lie over their own seat. */
function spotsRound(seat, { offsetWidth: width, offsetHeight: height }) {
  const [speaker, isOwn] = [boxOf(seat), seat.matches("[data-you]")];
  const room = boxOf(document.querySelector(".game"));
  const spot = (side, x, y) => ({
    side,
    box: new DOMRect(
      within(x, room.left + 4, room.right - 4 - width),
      within(y, room.top, room.bottom - height),
      width,
      height,
    ),
  });
  const lefts = [speaker.x + (speaker.width - width) / 2, speaker.left, speaker.right - width];
  const tops = [speaker.y + (speaker.height - height) / 2, speaker.top, speaker.bottom - height];
  return [
    ...lefts.map((x) => spot("below", x, speaker.bottom + 2 * GAP)),
    ...lefts.map((x) => spot("above", x, speaker.top - GAP - height)),
    ...(isOwn ? [spot("over", lefts[0], tops[2])] : []),
    ...tops.map((y) => spot("right", speaker.right + GAP, y)),
    ...tops.map((y) => spot("left", speaker.left - GAP - width, y)),
  ];
}

function overlap(a, b) {
  const width = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const height = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(0, width) * Math.max(0, height);
}

function within(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

function setVars(element, vars) {
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
}
