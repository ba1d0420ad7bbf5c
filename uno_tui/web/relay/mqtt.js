// One broker: as much of MQTT 3.1.1 as it takes to listen to one topic and publish, at QoS 0.

import { fromNumber, joined, randomBytes, toHex, toNumber } from "./bytes.js";

const CONNECT = 0x10;
const CONNACK = 0x20;
const PUBLISH = 0x30;
const SUBSCRIBE = 0x82;
const SUBACK = 0x90;
const PINGREQ = 0xc0;
const CLEAN_SESSION = 0x02;
const WITH_LOGIN = 0xc0;
const BAD_LOGIN = [4, 5];
const KEEPALIVE_S = 60;
const LONGEST_PACKET = 66560;

const PING_MS = 3000;
const SILENCE_MS = 9000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class Broker {
  /** "new" until its first try has ended; then "up", "down", "refused" or "wrong_password". */
  state = "new";
  /** It is kept nowhere else, and sent nowhere else. */
  password = null;
  #topic;
  #listener;
  #socket = null;
  #unread;
  #heardAt = 0;
  #pingAt = 0;
  #dialAt = 0;
  #failures = 0;

  /** The listener is told of each `packet(payload)`, and of each `change` of state. */
  constructor(address, topic, listener) {
    this.address = address;
    this.#topic = topic;
    this.#listener = listener;
  }

  get needsPassword() {
    return Boolean(this.address.user) && this.password === null;
  }

  /** Call this often. It dials, pings, and gives up a socket that has fallen silent. */
  keepUp() {
    const now = Date.now();
    if (this.#socket && now > this.#heardAt + SILENCE_MS) this.#lose("down");
    if (!this.#socket && !this.needsPassword && now >= this.#dialAt) this.#dial();
    if (this.state === "up" && now >= this.#pingAt) {
      this.#pingAt = now + PING_MS;
      this.#write(PINGREQ);
    }
  }

  publish(topic, payload) {
    if (this.state === "up") this.#write(PUBLISH, text(topic), payload);
  }

  hangUp(state = "new") {
    this.state = state;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #dial() {
    this.#heardAt = Date.now();
    this.#unread = new Uint8Array();
    this.#socket = new WebSocket(this.address.url, "mqtt");
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onopen = () => this.#logIn();
    this.#socket.onmessage = ({ data }) => this.#read(data);
    this.#socket.onclose = () => this.#lose("down");
  }

  #logIn() {
    const { user } = this.address;
    const flags = CLEAN_SESSION | (user ? WITH_LOGIN : 0);
    const fields = [`uno${toHex(randomBytes(10))}`, ...(user ? [user, this.password] : [])];
    this.#write(CONNECT, text("MQTT"), [4, flags], fromNumber(KEEPALIVE_S, 2), ...fields.map(text));
  }

  /** MQTT's packets need not line up with the WebSocket's messages. */
  #read(data) {
    this.#heardAt = Date.now();
    this.#pingAt = this.#heardAt + PING_MS;
    this.#unread = joined(this.#unread, data);
    while (this.#socket) {
      const digits = this.#unread.slice(1, 5);
      const start = 2 + digits.findIndex((digit) => digit < 128);
      const length = digits.slice(0, start - 1).reduceRight((sum, d) => 128 * sum + (d % 128), 0);
      if (length > LONGEST_PACKET || (start < 2 && digits.length === 4)) return this.#lose("down");
      if (start < 2 || this.#unread.length < start + length) return;
      const [kind, body] = [this.#unread[0] & 0xf0, this.#unread.slice(start, start + length)];
      this.#unread = this.#unread.slice(start + length);
      this.#take(kind, body);
    }
  }

  #take(kind, body) {
    if (kind === PUBLISH) {
      this.#listener.packet(body.slice(2 + toNumber(body.slice(0, 2))));
    } else if (kind === CONNACK && body[1] === 0) {
      this.#write(SUBSCRIBE, [0, 1], text(this.#topic), [0]);
    } else if (kind === CONNACK && this.address.user && BAD_LOGIN.includes(body[1])) {
      this.password = null;
      this.#lose("wrong_password");
    } else if (kind === SUBACK && body[2] === 0) {
      this.state = "up";
      this.#failures = 0;
      this.#listener.change();
    } else if (kind === CONNACK || kind === SUBACK) {
      this.#lose("refused");
    }
  }

  #lose(state) {
    this.hangUp(state);
    this.#dialAt = Date.now() + Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    this.#listener.change();
  }

  #write(first, ...parts) {
    const body = joined(...parts);
    this.#socket.send(joined([first], lengthOf(body.length), body));
  }
}

function text(value) {
  const bytes = joined(value);
  return joined(fromNumber(bytes.length, 2), bytes);
}

/** Seven bits to a byte, the lowest first. */
function lengthOf(length) {
  return length < 128 ? [length] : [128 + (length % 128), ...lengthOf(length >> 7)];
}
