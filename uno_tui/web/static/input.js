// From taps, typing and keys to intents. An element says in an attribute what it sends.

import { allowSound, copy } from "./device.js";
import { forgetDrafts } from "./drafts.js";

/** The controller's names for keys. Tab is not here: it moves the focus, as on any page. */
const KEY_NAMES = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Home: "home",
  End: "end",
  PageUp: "pageup",
  Enter: "enter",
  Escape: "escape",
  F1: "f1",
  " ": "space",
};

/** `send` takes an intent, and returns whether it went out. */
export function listen(send) {
  document.addEventListener("click", async (event) => {
    allowSound();
    const button = event.target.closest("[data-intent]");
    if (!button) return;
    // After a tap, Enter is the table's key again, and does not press the same button twice.
    if (event.detail > 0) button.blur();
    const intent = { ...JSON.parse(button.dataset.intent), ...typedInto(button.form) };
    // Safari lets a page copy only inside the click. The controller is told once that has worked.
    const { copies } = button.dataset;
    if (!copies || (await copy(copies))) send(intent);
  });

  document.addEventListener("submit", (event) => {
    event.preventDefault();
    const form = event.target;
    const intent = { ...JSON.parse(form.dataset.submits), ...typedInto(form) };
    if (!send(intent)) return;
    forgetDrafts(form);
    if (intent.is === "chat") form.reset();
  });

  document.addEventListener("change", ({ target }) => {
    const { changes } = target.dataset;
    if (changes) send({ ...JSON.parse(changes), value: target.value });
  });

  document.addEventListener("focusin", ({ target }) => {
    // Pointing at a card would close the choice of a colour.
    if (target.matches(".held:focus-visible") && !document.querySelector(".inline-choice")) {
      send({ ...JSON.parse(target.dataset.intent), is: "point" });
    }
  });

  document.addEventListener("keydown", (event) => {
    allowSound();
    if (event.ctrlKey || event.metaKey || event.altKey || !event.key) return;
    if (!event.target.closest("input")) document.documentElement.toggleAttribute("data-keys", true);
    if (event.target.closest("input")) inBox(event, send);
    else if (document.querySelector("dialog[open]")) inDialog(event);
    else if (document.querySelector(".game")) atTable(event, send);
  });
}

function typedInto(form) {
  return form ? Object.fromEntries(new FormData(form)) : {};
}

function inBox(event, send) {
  if (event.key === "Escape" && event.target.id === "chat") send({ is: "close_talk" });
}

function inDialog(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const options = [...document.querySelectorAll("dialog .option")];
  if (!step || !options.length) return;
  event.preventDefault();
  options.at((options.indexOf(event.target) + step) % options.length).focus();
}

function atTable(event, send) {
  const key = KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key : null);
  const pressesButton =
    ["enter", "space"].includes(key) && event.target.closest("button:not(.held)");
  const scrolls = ["up", "down", "home", "end"].includes(key) && !document.querySelector(".hand");
  if (!key || pressesButton || scrolls) return;
  event.preventDefault();
  event.target.closest("button")?.blur();
  send({ is: "press", key });
}
