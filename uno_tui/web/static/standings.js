// Results over several matches, such as tonight's tally.

import { el } from "./dom.js";
import { avatar } from "./text.js";

export function standings({ title, columns, rows }) {
  const heads = columns.map((column) => el("th", { scope: "col" }, column));
  return el(
    "section.box.standings.tally",
    { key: title },
    el(
      "table",
      {},
      el("thead", {}, el("tr", {}, el("th", { scope: "col" }, el("h2", {}, title)), heads)),
      el("tbody", {}, rows.map(row)),
    ),
  );
}

function row([name, ...figures]) {
  return el(
    "tr",
    {},
    el("th", { scope: "row" }, el("div.who", {}, avatar(name), el("bdi.name", {}, name))),
    figures.map((figure) => el("td", {}, figure)),
  );
}
