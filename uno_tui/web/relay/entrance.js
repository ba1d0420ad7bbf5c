// What the page says and asks by itself, in the form of a host's messages.

import { catalogues } from "../static/catalogues.js";
import { firstKnown } from "../static/text.js";

/** A host adds to the catalogues, and must not reword what is said about a password. */
const OWN = structuredClone(catalogues);

export const language = firstKnown(navigator.languages);

let asked = 0;

export function sentence(name, fields = {}) {
  const words = OWN[document.documentElement.lang] ?? OWN[language];
  return words[name].replaceAll(/\{(\w+)\}/g, (_, field) => fields[field]);
}

/** Why the page is not at a table. `comesBack` is as in a host's last message. */
export function ending(name, comesBack, fields) {
  return { is: "end", text: sentence(name, fields), comes_back: comesBack };
}

/** A frame that asks for a text, or with no `question` shows that the page is connecting. */
export function asking(question) {
  const entry = question && { is: "text", id: --asked, buttons: [], required: true, ...question };
  const changes = { stage: "connecting", question: entry };
  return { is: "frame", language, changes, log: [], afresh: true, effects: [] };
}
