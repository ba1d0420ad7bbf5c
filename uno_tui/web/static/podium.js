// The first three of a match or a tournament, on their steps.

import { el, icon } from "./dom.js";
import { avatar } from "./text.js";

/** Each row has a `place`, a `name` and `isWinner`. */
export function podium(rows) {
  const steps = rows
    .slice(0, 3)
    .map(({ place, name, isWinner }) =>
      el(
        "div.step",
        { "data-winner": isWinner },
        isWinner && icon("icon-crown"),
        avatar(name),
        el("bdi.name", {}, name),
        el("b", { vars: { place } }, place),
      ),
    );
  return el("div.podium", { "aria-hidden": "true" }, steps);
}

/** On a felt of its own, if these standings are final. */
export function podiumOf({ rows, has_podium: hasPodium }) {
  const best = rows.map(([name], index) => ({ place: index + 1, name, isWinner: index === 0 }));
  return (
    hasPodium &&
    el("div.winners", { "data-final": true }, el("div.result", {}, el("div.felt"), podium(best)))
  );
}
