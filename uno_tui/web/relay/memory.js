// What the browser keeps for one club, or for one table that is no club's.
// One page serves strangers' tables, so nothing that one host was told is shown to another.

import { recall, remember } from "../static/device.js";

const LONGEST_VALUE = 1000;
/** The part of a personal token that says whose it is. The rest is its secret. */
const WHOSE_LETTERS = 16;

export class Memory {
  constructor(id) {
    this.id = id;
  }

  /** The one that a link led to before, if it has been opened here. */
  static behind(code, personal = "") {
    const id = kept(`link ${code}${personal.slice(0, WHOSE_LETTERS)}`);
    return id ? new Memory(id) : null;
  }

  /** The one for a host that has proved its code, and perhaps a club. */
  static of(code, club, followed) {
    const before = Memory.behind(code);
    const memory = club ? new Memory(`club ${club}`) : (followed ?? before ?? tableOnly(code));
    // An evening may have become a club since.
    if (!kept(memory.id) && before?.id === tableOnly(code).id) keep(memory.id, kept(before.id));
    if (club || !before) keep(`link ${code}`, memory.id);
    return memory;
  }

  /** A friend's own link, opened on a borrowed phone, must not cost its owner their place. */
  forPersonalLink(code, personal) {
    const whose = personal.slice(0, WHOSE_LETTERS);
    const isTaken = this.get("key") && this.get("whose") !== whose;
    const memory = isTaken ? new Memory(`${this.id} ${whose}`) : this;
    memory.set("whose", whose);
    keep(`link ${code}${whose}`, memory.id);
    return memory;
  }

  get(name) {
    return kept(this.id)?.[name];
  }

  /** Much of it comes from a host, who must not be able to fill the storage that all share. */
  set(name, value) {
    if (JSON.stringify(value).length > LONGEST_VALUE) return;
    keep(this.id, { ...kept(this.id), [name]: value });
  }
}

function tableOnly(code) {
  return new Memory(`table ${code}`);
}

/** Where the browser stores nothing, this and the tab's own history last as long as the tab. */
const inTab = { ...history.state?.kept };

function kept(key) {
  return recall(key) ?? inTab[key];
}

function keep(key, value) {
  remember(key, value);
  if (recall(key) !== undefined) return;
  inTab[key] = value;
  history.replaceState({ ...history.state, kept: inTab }, "");
}
