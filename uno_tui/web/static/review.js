// What a choice can have above its options: how far some work has come, and who is above par.

import { el } from "./dom.js";
import { avatar } from "./text.js";

export function progress({ done, label }) {
  const range = { "aria-valuenow": Math.round(100 * done), "aria-label": label };
  return el(
    "div.progress",
    { key: "progress" },
    el("p", {}, label),
    el("div.track", { role: "progressbar", ...range, vars: { done } }),
  );
}

export function balance({ title, bars }) {
  const rows = bars.map(({ name, figure, length, is_own: isOwn }) =>
    el(
      "li",
      { "data-own": isOwn, "data-below": length < 0 },
      el("span.who", {}, avatar(name), el("bdi.name", {}, name)),
      el("span.track", { vars: { length: Math.abs(length) } }),
      el("b", {}, figure),
    ),
  );
  return el("section.balance", { key: "balance" }, el("h3", {}, title), el("ul", {}, rows));
}
