// Looking for a host: hellos to the table where the page last was, and in time to the others.

import { greet, tableOf } from "./sealing.js";

const FIRST_PAUSE_MS = 400;
const LONGEST_PAUSE_MS = 3000;
const OPEN_HANDSHAKES = 5;

export class Search {
  /** The heir who has answered at one of the places, on the word of its host. */
  referral = null;
  #inbox;
  #places;
  #since;
  #helloAt;
  #pause;
  #handshakes = [];

  /** Each of the `places` is a table's `code`, and how long to wait before asking there. */
  constructor(inbox, places) {
    this.#inbox = inbox;
    this.#places = places;
    this.startAgain();
  }

  get waited() {
    return Date.now() - this.#since;
  }

  /** A host's silence counts only while the page could have heard it. */
  startAgain() {
    this.#since = this.#helloAt = Date.now();
    this.#pause = FIRST_PAUSE_MS;
  }

  /** Every hello is a new one, so that the host can tell it from a stranger's recording. */
  async sayHello(brokers) {
    if (Date.now() < this.#helloAt) return;
    const next = this.#places.map(({ after }) => after).filter((after) => after > this.waited);
    const due = this.#places.filter(({ after }) => !next.includes(after));
    this.#helloAt = Math.min(Date.now() + this.#pause, this.#since + Math.min(...next));
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE_MS);
    for (const { code } of due) {
      const { packet, accept, refer } = await greet(code, this.#inbox);
      const topic = `uno/1/${await tableOf(code)}/host`;
      this.#handshakes.push({ code, topic, accept, refer, sentAt: Date.now() });
      for (const broker of brokers) broker.publish(topic, packet);
    }
    this.#handshakes = this.#handshakes.slice(-OPEN_HANDSHAKES * this.#places.length);
  }

  async noteReferral(packet) {
    for (const { refer } of this.#handshakes.slice(-this.#places.length)) {
      this.referral = await refer(packet).catch(() => this.referral);
    }
  }

  /** The host that this welcome proves, or null. */
  async take(welcome) {
    for (const { code, topic, accept, sentAt } of this.#handshakes.toReversed()) {
      const host = await accept(welcome).catch(() => null);
      if (host) return { ...host, code, topic, handshakeMs: Date.now() - sentAt };
    }
    return null;
  }
}
