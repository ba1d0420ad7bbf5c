// How a round or a match ended: the winner, the standings and the graph of the scores.

import { smallCard } from "./cards.js";
import { el, icon, svg } from "./dom.js";
import { podium } from "./podium.js";
import { standings } from "./standings.js";
import { avatar, hueOf, line, textOf, words } from "./text.js";

const GRAPH = { width: 340, height: 120, margin: 10, labels: 26 };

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
      Object.keys(history).length > 0 && el("section.box", {}, graph(history)),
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

/** One line a player, in the hue of their avatar, and with their initial at its end. */
function graph(history) {
  const { width, height, margin, labels } = GRAPH;
  const highest = Math.max(1, ...Object.values(history).flat());
  const right = width - margin;
  const y = (score) => height - margin - ((height - 2 * margin) * score) / highest;
  const levels = [0, Math.round(highest / 2), highest].map((score) => [
    svg("path.level", { d: `M${labels} ${y(score)}H${right}` }),
    svg("text.figure", { x: labels - 5, y: y(score) }, score),
  ]);
  const lines = Object.entries(history).map(([name, afterEachRound]) => {
    const scores = [0, ...afterEachRound];
    const x = (round) => labels + ((right - labels) * round) / (scores.length - 1);
    const end = y(scores.at(-1));
    return svg(
      "g",
      { vars: { hue: hueOf(name) } },
      svg("polyline", {
        points: scores.map((score, round) => `${x(round)},${y(score)}`).join(" "),
      }),
      svg("circle", { cx: right, cy: end, r: 8 }),
      svg("text", { x: right, y: end }, [...name][0].toUpperCase()),
    );
  });
  const attributes = { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": words.graph };
  return svg("svg.graph", attributes, levels, lines);
}
