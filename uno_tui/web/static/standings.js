// Results over several matches, such as tonight's tally.

import { el } from "./dom.js";
import { avatar } from "./text.js";

export function standings({ title, columns, rows, places, own_row: own }) {
  const first = { scope: "col", colspan: places.length ? 2 : 1 };
  const heads = columns.map((column) => el("th", { scope: "col" }, column));
  const body = rows.map((each, index) => row(each, places[index], index === own));
  return el(
    "section.box.standings.tally",
    { key: title },
    el(
      "table",
      {},
      el("thead", {}, el("tr", {}, el("th", first, el("h2", {}, title)), heads)),
      el("tbody", {}, body),
    ),
  );
}

function row([name, ...figures], place, isOwn) {
  return el(
    "tr",
    { "data-own": isOwn },
    place && el("td.place", {}, place),
    el("th", { scope: "row" }, el("div.who", {}, avatar(name), el("bdi.name", {}, name))),
    figures.map((figure) => el("td", {}, figure)),
  );
}
