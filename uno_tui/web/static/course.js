// The course of one figure over time, such as a rating.

import { el, svg } from "./dom.js";

const SIZE = { width: 340, height: 120, margin: 10, labels: 32 };

export function course({ values, caption }) {
  const { width, height, margin, labels } = SIZE;
  const lowest = Math.min(...values);
  const highest = Math.max(...values, lowest + 1);
  const right = width - margin;
  const x = (place) => labels + ((right - labels) * place) / (values.length - 1);
  const y = (value) =>
    height - margin - ((height - 2 * margin) * (value - lowest)) / (highest - lowest);
  const levels = [lowest, highest].map((value) => [
    svg("path.level", { d: `M${labels} ${y(value)}H${right}` }),
    svg("text.figure", { x: labels - 5, y: y(value) }, value),
  ]);
  const points = values.map((value, place) => `${x(place)},${y(value)}`).join(" ");
  return el(
    "figure.course",
    {},
    svg(
      "svg.graph",
      { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
      levels,
      svg("polyline", { points }),
      svg("circle", { cx: right, cy: y(values.at(-1)), r: 4 }),
    ),
    el("figcaption", {}, caption),
  );
}
