// What the page asks of the browser: to remember, to ring and to copy. Each may be refused.

import { el } from "./dom.js";
import { words } from "./text.js";

const CHIME_HZ = [660, 880];
const NOTE_S = 0.12;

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

/** Browsers allow sound only once it has been started by a tap or a key. */
export function allowSound() {
  audio ??= window.AudioContext && new AudioContext();
  if (audio && audio.state !== "running") audio.resume();
}

export function ring() {
  if (audio?.state !== "running") return;
  navigator.vibrate?.(40);
  CHIME_HZ.forEach((frequency, place) => {
    const start = audio.currentTime + place * NOTE_S;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 3 * NOTE_S);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 3 * NOTE_S);
  });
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
