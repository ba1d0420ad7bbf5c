// A club's hall: its tables, who is here, and the standings.

import { el, icon } from "./dom.js";
import { podiumOf } from "./podium.js";
import { standings } from "./standings.js";
import { avatar, line } from "./text.js";

const FELTS = { open: "G", playing: "B", idle: "W" };
const PLAYERS_AT_A_RIM = 3;
const PEOPLE_SHOWN = 16;

let tableUnderCursor;

export function hall(display) {
  const { banner, tables, tables_title, no_tables, people, people_title, unlisted } = display.hall;
  const shown = people.slice(0, PEOPLE_SHOWN);
  const others = people.length - shown.length + unlisted;
  return el(
    "div.hall.scrolls",
    {},
    banner.length > 0 &&
      el(
        "section.box.hall-banner",
        {},
        display.standings.map(podiumOf),
        banner.map((each) => el("p", {}, line(each))),
        el("div.banner-foot", {}, track(display.hall.heats), tournamentButton(display)),
      ),
    el(
      "section.floor",
      {},
      el("h2", {}, no_tables || tables_title),
      el("div.tables", {}, tables.map(listedTable), tables.length < 4 && freePlace(display)),
    ),
    el(
      "section.box.present",
      {},
      el("h2", {}, people_title),
      el("ul", {}, shown.map(present), others > 0 && el("li.unlisted", {}, `+${others}`)),
    ),
    display.standings.map(standings),
  );
}

/** Scroll to the table that the keys have led to. Call this after each drawing. */
export function followTheCursor() {
  const table = document.querySelector("[data-keys] .listed[data-cursor]");
  if (table !== tableUnderCursor) table?.scrollIntoView({ block: "nearest" });
  tableUnderCursor = table;
}

/** How far a tournament is. The banner says so in words too. */
function track(heats) {
  const stops = heats.map((state, index) =>
    el("li", { "data-state": state }, index < heats.length - 1 ? index + 1 : icon("icon-crown")),
  );
  return heats.length > 0 && el("ol.heats", { "aria-hidden": "true" }, stops);
}

function tournamentButton({ actions }) {
  const { id, label, enabled, focused } = actions.find(({ id }) => id === "tournament") ?? {};
  const attributes = { intent: { is: "do", action: id }, disabled: !enabled };
  return (
    id && el("button.button", { ...attributes, "data-cursor": focused }, el("span", {}, label))
  );
}

function listedTable(table) {
  const { id, name, state, rules, progress, watchers, watchers_label, players, focused } = table;
  const half = Math.ceil(players.length / 2);
  const hasScores = half < PLAYERS_AT_A_RIM && players.every(({ score }) => score !== null);
  return el(
    "button.listed",
    {
      key: id,
      intent: { is: "choose_table", id },
      "data-colour": FELTS[state],
      "data-state": state,
      "data-cursor": focused,
    },
    el("span.felt"),
    el(
      "span.about",
      {},
      el("b", {}, name),
      el("span.its-rules", {}, rules),
      el("em", {}, progress),
      watchers > 0 &&
        el(
          "span.watchers",
          { role: "img", "aria-label": watchers_label },
          icon("icon-view"),
          String(watchers),
        ),
    ),
    rim(players.slice(0, half), hasScores),
    rim(players.slice(half), hasScores),
  );
}

function rim(players, hasScores) {
  const shown = players.slice(0, PLAYERS_AT_A_RIM - (players.length > PLAYERS_AT_A_RIM));
  const others = players.length - shown.length;
  return el(
    "span.rim",
    {},
    shown.map(({ name, score }) =>
      el(
        "span.sitter",
        { key: name },
        el("span.face", {}, avatar(name), hasScores && el("small", {}, String(score))),
        el("bdi.name", {}, name),
      ),
    ),
    others > 0 && el("span.others", {}, `+${others}`),
  );
}

function freePlace({ actions }) {
  const { id, label, enabled } = actions.find((action) => action.id === "open_table") ?? {};
  return (
    id &&
    el(
      "button.free-place",
      { intent: { is: "do", action: id }, disabled: !enabled },
      el("b", { "aria-hidden": "true" }, "+"),
      el("span", {}, label),
    )
  );
}

function present({ number, name, notes }) {
  return el(
    "li",
    { key: name, "data-seated": number !== null },
    avatar(name),
    el("bdi.name", {}, name),
    notes && el("small", {}, notes),
  );
}
