// The controller's four kinds of question. Every menu and dialog is one of them.

import { el, icon } from "./dom.js";
import { course } from "./graphs.js";
import { qrCode } from "./lobby.js";
import { podiumOf } from "./podium.js";
import { balance, progress } from "./review.js";
import { standings } from "./standings.js";
import { paragraph, styledAs, words } from "./text.js";

const BODIES = { choice, text: textEntry, form, reading };

export function question(asked) {
  const { id, title, text, error, notice, buttons, required } = asked;
  const back = { is: "back", question: id };
  return el(
    "form.question",
    { key: id, "data-kind": asked.is, "data-submits": JSON.stringify(answer(id, "submit")) },
    el(
      "header",
      {},
      el("h2", { id: "question-title" }, title),
      !required &&
        el(
          "button.round",
          { type: "button", intent: back, "aria-label": words.close },
          icon("icon-close"),
        ),
    ),
    text && el("p.text", { id: "question-text" }, text),
    BODIES[asked.is](asked),
    error && el("p.outcome", { role: "alert", "data-role": "bad" }, error),
    notice && el("p.outcome", { role: "status", "data-role": "good" }, notice),
    el(
      "footer",
      {},
      buttons.map((each) =>
        el(
          "button.button",
          {
            type: "button",
            intent: answer(id, each.id),
            "data-urgent": each.primary,
            "data-copies": each.copies || false,
          },
          each.label,
        ),
      ),
    ),
  );
}

function answer(question, option, value) {
  return { is: "answer", question, option, value };
}

function choice({ id, options, highlighted, progress: work, balance: bars }) {
  const buttons = options.map((option, place) =>
    el(
      "button.option",
      {
        key: option.id,
        type: "button",
        intent: answer(id, option.id),
        "data-first": place === highlighted,
        "data-copies": option.copies || false,
      },
      el("b", styledAs(option.role), option.label),
      option.hint && el("small", {}, option.hint),
    ),
  );
  return el("div.body.scrolls", {}, work && progress(work), bars && balance(bars), buttons);
}

function textEntry({ title, value, secret }) {
  return el(
    "div.entry",
    {},
    el("input", {
      name: "value",
      type: secret ? "password" : "text",
      value,
      maxlength: 1000,
      autocomplete: "off",
      enterkeyhint: "go",
      "aria-label": title,
      "data-first": true,
    }),
    el("button.button", { type: "submit", "data-urgent": true }, words.ok),
  );
}

function form({ id, fields, highlighted }) {
  const rows = fields.map((field, place) =>
    el(
      "div.field",
      { key: field.id, "data-changed": field.changed },
      el("b", { id: `field-${field.id}` }, field.label),
      (field.choices.length ? select : stepper)(id, field, {
        "aria-labelledby": `field-${field.id}`,
        "data-first": place === highlighted,
      }),
      field.hint && el("small", {}, field.hint),
    ),
  );
  return el("div.body.scrolls", {}, rows);
}

function select(id, field, attributes) {
  const options = field.choices.map((each) =>
    el("option", { value: each.id, selected: each.id === field.value }, each.label),
  );
  const changes = JSON.stringify(answer(id, field.id));
  return el("select", { ...attributes, "data-changes": changes }, options);
}

/** A value that is typed, with a step either way if it has steps. */
function stepper(id, field, attributes) {
  const button = (text, value, more) =>
    el("button.button", { type: "button", intent: answer(id, field.id, value), ...more }, text);
  return el(
    "div.stepper",
    { role: "group", "aria-labelledby": attributes["aria-labelledby"] },
    field.previous && button("−", field.previous, { "aria-label": words.less }),
    button(field.shown, "", { "data-first": attributes["data-first"] }),
    field.next && button("+", field.next, { "aria-label": words.more }),
  );
}

function reading({ graph, standings: table, qr, paragraphs }) {
  const attributes = { tabindex: 0, "data-first": true };
  const figures = [
    graph && course(graph),
    table && podiumOf(table),
    table && standings(table),
    qr.length > 0 && qrCode(qr),
  ];
  return el("div.body.scrolls.reading", attributes, figures, paragraphs.map(paragraph));
}
