// How a round or a match ended: the winner, the standings and the graph of the scores.

import { smallCard } from "./cards.js";
import { el, icon } from "./dom.js";
import { scoresByRound } from "./graphs.js";
import { podium } from "./podium.js";
import { standings } from "./standings.js";
import { avatar, line, textOf, words } from "./text.js";

export function scores({ scores: sheet, standings: tallies }) {
  const { headline, columns, rows, remarks, history, moment, ends_match: isFinal } = sheet;
  const isAside = (remark) => remark.is_aside;
  const paragraphs = (some) => some.map((remark) => el("p", {}, line(remark.line)));
  return el(
    "div.scores.scrolls",
    { "data-final": isFinal },
    el(
      "div.verdict",
      {},
      el(
        "section.result",
        {},
        el("div.felt"),
        isFinal && podium(rows.map((row) => ({ ...row, isWinner: row.wins_match }))),
        el("h2", {}, textOf(headline)),
      ),
      el("section.remarks", {}, paragraphs(remarks.filter((each) => !isAside(each)))),
    ),
    el("section.box.standings.ranking", {}, ranking(columns, rows)),
    el(
      "section.asides",
      {},
      moment && el("p.moment", {}, moment),
      paragraphs(remarks.filter(isAside)),
    ),
    el(
      "div.evening",
      {},
      Object.keys(history).length > 0 && el("section.box", {}, scoresByRound(history)),
      tallies.map(standings),
    ),
  );
}

function ranking(columns, rows) {
  const titles = columns.map((title) => el("th", { scope: "col" }, title));
  return el(
    "table",
    {},
    el("thead", {}, el("tr", {}, el("td", { colspan: 2 }), titles)),
    el("tbody", {}, rows.map(ranked)),
  );
}

function ranked({ place, name, role, ready, hand, status, status_role, figures }) {
  return el(
    "tr",
    { "data-standing": role },
    el("td.place", {}, place),
    el(
      "th",
      { scope: "row" },
      el(
        "div.who",
        {},
        avatar(name),
        el("bdi.name", {}, name),
        ready && el("span.ready", { role: "img", "aria-label": words.ready }, icon("icon-ready")),
        el("div.left-over", {}, hand.map(smallCard), line([[status, status_role]])),
      ),
    ),
    figures.map((figure) => el("td", {}, figure)),
  );
}
