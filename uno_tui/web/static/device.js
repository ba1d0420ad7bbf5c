// What the page asks of the browser: to remember, ring, buzz and copy. Each may be refused.

import { el } from "./dom.js";
import { words } from "./text.js";

const CHIME_HZ = [660, 880];
const NOTE_S = 0.12;
const BUZZ_MS = [90, 60, 90];
const LOOKING_AWAY_MS = 10_000;

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`uno ${key}`)) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`uno ${key}`, JSON.stringify(value));
  } catch {}
}

let audio;
let touchedAt;

/** Call on each tap and key: browsers allow sound and buzzing only after one. */
export function allowSound() {
  touchedAt = performance.now();
  audio ??= window.AudioContext && new AudioContext();
  if (audio && audio.state !== "running") audio.resume();
}

export function ring() {
  if (audio?.state !== "running") return;
  CHIME_HZ.forEach((frequency, place) => {
    const start = audio.currentTime + place * NOTE_S;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 3 * NOTE_S);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 3 * NOTE_S);
  });
}

/** A phone that lies on the table keeps the focus, so a while with no tap counts as looking away. */
export function buzz() {
  if (touchedAt === undefined) return;
  const isAway = !document.hasFocus() || performance.now() - touchedAt > LOOKING_AWAY_MS;
  if (isAway) navigator.vibrate?.(BUZZ_MS);
}

let lastCopied;

/** Resolves to whether the browser took it. If not, the player has been shown the text. */
export async function copy(text) {
  const worked = navigator.clipboard?.writeText
    ? await navigator.clipboard.writeText(text).then(
        () => true,
        () => copyBySelecting(text),
      )
    : copyBySelecting(text);
  if (!worked) window.prompt(words.copy_yourself, text);
  lastCopied = worked ? text : undefined;
  return worked;
}

/** What the controller asks to be copied, unless the click that led to it has just done so. */
export async function copyIfNew(text) {
  if (text !== lastCopied) await copy(text);
  lastCopied = undefined;
}

/** A page that came over plain HTTP has no `navigator.clipboard`. */
function copyBySelecting(text) {
  const parent = document.querySelector("dialog[open]") ?? document.body;
  const box = parent.appendChild(el("textarea.unseen", { readonly: true }, text));
  box.select();
  const worked = document.execCommand("copy");
  box.remove();
  return worked;
}
