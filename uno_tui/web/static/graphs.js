// Graphs: the course of one figure, such as a rating, and a match's scores by round.

import { el, svg } from "./dom.js";
import { hueOf, words } from "./text.js";

const [WIDTH, HEIGHT, MARGIN] = [340, 120, 10];
const LEFT = 32;
const RIGHT = WIDTH - MARGIN;

export function course({ values, caption }) {
  const lowest = Math.min(...values);
  const levels = [lowest, Math.max(...values, lowest + 1)];
  const drawn = graph(levels, { "aria-hidden": "true" }, (y) => curve(values, y, 4));
  return el("figure.course", {}, drawn, el("figcaption", {}, caption));
}

/** One line a player, in the hue of their avatar, and with their initial at its end. */
export function scoresByRound(history) {
  const highest = Math.max(1, ...Object.values(history).flat());
  const levels = [0, Math.round(highest / 2), highest];
  return graph(levels, { role: "img", "aria-label": words.graph }, (y) =>
    Object.entries(history).map(([name, scores]) =>
      svg(
        "g",
        { vars: { hue: hueOf(name) } },
        curve([0, ...scores], y, 8),
        svg("text", { x: RIGHT, y: y(scores.at(-1)) }, [...name][0].toUpperCase()),
      ),
    ),
  );
}

/** A frame from the first of its `levels` to the last. `curves` is given the height of a value. */
function graph(levels, attributes, curves) {
  const [lowest, highest] = [levels[0], levels.at(-1)];
  const y = (value) =>
    HEIGHT - MARGIN - ((HEIGHT - 2 * MARGIN) * (value - lowest)) / (highest - lowest);
  const marks = levels.map((value) => [
    svg("path.level", { d: `M${LEFT} ${y(value)}H${RIGHT}` }),
    svg("text.figure", { x: LEFT - 5, y: y(value) }, value),
  ]);
  return svg("svg.graph", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, ...attributes }, marks, curves(y));
}

function curve(values, y, radius) {
  const x = (place) => LEFT + ((RIGHT - LEFT) * place) / (values.length - 1);
  return [
    svg("polyline", { points: values.map((value, place) => `${x(place)},${y(value)}`).join(" ") }),
    svg("circle", { cx: RIGHT, cy: y(values.at(-1)), r: radius }),
  ];
}
