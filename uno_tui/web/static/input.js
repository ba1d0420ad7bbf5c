// From taps, typing and keys to intents. An element says in an attribute what it sends.

import { allowSound, copy } from "./device.js";
import { forgetDrafts } from "./drafts.js";
import { forgetDigit, takesAsText, type } from "./typing.js";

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
  F8: "f8",
  " ": "space",
};

/** `send` takes an intent, and returns whether it went out. */
export function listen(send) {
  document.addEventListener("click", async (event) => {
    allowSound();
    forgetDigit();
    const button = event.target.closest("[data-intent]");
    if (!button) return;
    const intent = { ...JSON.parse(button.dataset.intent), ...typedInto(button.form) };
    // After a tap or a draw, Enter is the table's key again, and does not press the same button.
    if (event.detail > 0 || intent.action === "draw") button.blur();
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
    if (target.matches(".listed:focus-visible")) {
      send({ ...JSON.parse(target.dataset.intent), is: "point_at_table" });
    }
  });

  // A question waits for the end of a line, however that was begun.
  document.addEventListener("input", ({ target }) => {
    if (target.id === "chat") send({ is: "open_talk" });
  });

  document.addEventListener("paste", (event) => {
    if (event.target.closest("input") || !document.querySelector(".game")) return;
    event.preventDefault();
    type(event.clipboardData.getData("text"), send);
  });

  document.addEventListener("keydown", (event) => {
    allowSound();
    if (event.ctrlKey || event.metaKey || event.altKey || !event.key) return;
    if (event.target.closest("input")) return inBox(event, send);
    document.documentElement.toggleAttribute("data-keys", true);
    if (!document.querySelector(".game") || takesAsText(event, send)) return;
    if (document.querySelector("dialog[open]")) inDialog(event);
    else if (event.key === "Tab") reachTheColours(event);
    else atTable(event, send);
  });
}

function typedInto(form) {
  return form ? Object.fromEntries(new FormData(form)) : {};
}

function inBox(event, send) {
  forgetDigit();
  if (event.key !== "Escape" || event.target.id !== "chat" || event.isComposing) return;
  event.preventDefault();
  forgetDrafts(event.target.form);
  event.target.form.reset();
  send({ is: "close_talk" });
}

function inDialog(event) {
  // A line may begin with a space, so only Enter presses a button.
  if (event.key === " " && event.target.closest("button")) event.preventDefault();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const options = [...document.querySelectorAll("dialog .option")];
  if (!step || !options.length) return;
  event.preventDefault();
  options.at((options.indexOf(event.target) + step) % options.length).focus();
}

/** While a colour is asked for, Tab starts at the wheel, wherever on the page the card was. */
function reachTheColours(event) {
  const colour = document.querySelector(".inline-choice [data-cursor]");
  if (!colour || event.target.closest("button:not(.held)")) return;
  event.preventDefault();
  colour.focus();
}

function atTable(event, send) {
  const key = KEY_NAMES[event.key] ?? (event.key.length === 1 ? event.key : null);
  const pressesButton = key === "enter" && event.target.closest("button:not(.held)");
  const scrolls =
    ["up", "down", "home", "end"].includes(key) && !document.querySelector(".hand, .listed");
  if (!key || pressesButton || scrolls) return;
  event.preventDefault();
  event.target.closest("button")?.blur();
  // To copy, the button under the cursor has to be clicked while the key is being handled.
  const copier = key === "enter" && document.querySelector("[data-cursor][data-copies]");
  if (copier) copier.click();
  else send({ is: "press", key });
}
