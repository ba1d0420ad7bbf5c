// Messages that arrive once and in order, over a channel whose packets may not.
// The host's side is protocol/uno_protocol/page_stream.py.

import { fromNumber, joined, toNumber } from "./bytes.js";

const HEAD_BYTES = 11;
const SMALL_ROOM = 256 - HEAD_BYTES;
const LARGE_ROOM = 3968 - HEAD_BYTES;
/** Of pieces that are unacknowledged, and of those that are kept beyond a gap. */
const MOST_WAITING = 32;
const SHORTEST_TIMEOUT_MS = 700;
/** Less than the host's, so that its beat always draws one, even in a tab whose timers sleep. */
const BEAT_MS = 1500;

export class Stream {
  heardAt = Date.now();
  #channel;
  #publish;
  #timeout;
  #sending = Promise.resolve();
  #unacknowledged = [];
  #numbered = 0;
  #heard = 0;
  #early = new Map();
  #arriving = [];
  #resendAt = 0;
  #speakAt = Date.now() + BEAT_MS;

  constructor(channel, handshakeMs, publish) {
    this.#channel = channel;
    this.#publish = publish;
    this.#timeout = SHORTEST_TIMEOUT_MS + 2 * handshakeMs;
  }

  /** Returns whether it was taken. It then arrives once, or not at all if this stream ends. */
  send(message) {
    const data = joined(JSON.stringify(message));
    if (data.length > LARGE_ROOM || this.#unacknowledged.length >= MOST_WAITING) return false;
    if (!this.#unacknowledged.length) this.#resendAt = Date.now() + this.#timeout;
    const room = data.length > SMALL_ROOM ? LARGE_ROOM : SMALL_ROOM;
    this.#unacknowledged.push({ number: ++this.#numbered, data, room });
    this.#transmit(this.#unacknowledged.at(-1));
    return true;
  }

  /** Resolves to the messages that this packet completes. Rejects an unreadable one. */
  async receive(packet) {
    const plain = await this.#channel.open(packet);
    const field = (start, end) => toNumber(plain.slice(start, end));
    const [heard, number, more, length] = [field(0, 4), field(4, 8), field(8, 9), field(9, 11)];
    this.heardAt = Date.now();
    this.#unacknowledged = this.#unacknowledged.filter((piece) => piece.number > heard);
    if (number > this.#heard && number <= this.#heard + MOST_WAITING) {
      this.#early.set(number, { more, data: plain.slice(HEAD_BYTES, HEAD_BYTES + length) });
    }
    const messages = [];
    while (this.#early.has(this.#heard + 1)) {
      const piece = this.#early.get(++this.#heard);
      this.#early.delete(this.#heard);
      this.#arriving.push(piece.data);
      if (!piece.more) messages.push(inflated(this.#arriving.splice(0)));
    }
    if (number) this.#speakAt = 0;
    this.flush();
    return Promise.all(messages);
  }

  /** Send what is due. */
  flush() {
    if (this.#unacknowledged.length && Date.now() >= this.#resendAt) {
      this.#resendAt = Date.now() + this.#timeout;
      for (const piece of this.#unacknowledged) this.#transmit(piece);
    }
    if (Date.now() >= this.#speakAt) this.#transmit({ number: 0, data: [], room: 0 });
  }

  #transmit({ number, data, room }) {
    this.#speakAt = Date.now() + BEAT_MS;
    const plain = new Uint8Array(HEAD_BYTES + room);
    const head = [fromNumber(this.#heard, 4), fromNumber(number, 4), fromNumber(data.length, 3)];
    plain.set(joined(...head, data));
    this.#sending = this.#sending.then(() => this.#channel.seal(plain)).then(this.#publish);
  }
}

function inflated(pieces) {
  const deflated = new Response(joined(...pieces)).body;
  return new Response(deflated.pipeThrough(new DecompressionStream("deflate-raw"))).json();
}
