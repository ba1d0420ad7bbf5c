// The WebSocket to the door. It comes back by itself until the door says that it should not.
// In the static page, ../relay/connection.js takes this file's place.

import { recall, remember } from "./device.js";
import { address, earlierSeat, keepSeat, keepTable, tokens } from "./link.js";
import { VERSION } from "./version.js";

const SILENCE_MS = 8000;
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class Connection {
  #listener;
  #socket = null;
  #timer;
  #failures = 0;
  #wanted = false;
  #unasked = false;

  /** The listener gives the `hello(unasked)`, and is told of each `message` and each `loss`. */
  constructor(listener) {
    this.#listener = listener;
    const hurry = () => this.#wanted && !this.#socket && !document.hidden && this.#dial();
    document.addEventListener("visibilitychange", hurry);
    window.addEventListener("online", hurry);
  }

  open() {
    this.#wanted = true;
    this.#unasked = false;
    this.#dial();
  }

  /** Returns whether it was sent. Nothing is queued: later it might mean something else. */
  send(intent) {
    const isOpen = this.#socket?.readyState === WebSocket.OPEN;
    if (isOpen) this.#socket.send(JSON.stringify(intent));
    return isOpen;
  }

  /** Keep something for this page's next load. */
  remember(name, value) {
    remember(name, value);
  }

  #dial() {
    this.#hangUp();
    const socket = new URL("socket", location.href);
    socket.protocol = socket.protocol.replace("http", "ws");
    this.#socket = new WebSocket(socket);
    this.#socket.onopen = () =>
      this.send({
        ...this.#listener.hello(this.#unasked),
        ...tokens(),
        address,
        name: recall("name"),
        version: VERSION,
      });
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = () => this.#lose();
    this.#after(SILENCE_MS, () => this.#lose());
  }

  #receive(message) {
    if (message.is === "table") keepTable(message.token);
    if (message.is === "earlier") this.send({ ...tokens(), seat: earlierSeat(message.tokens) });
    if (message.is === "seat") {
      remember("name", message.name);
      keepSeat(message.token);
    }
    if (message.is === "end") {
      this.#wanted = message.comes_back === "by_itself";
      this.#retry();
    } else {
      this.#failures = 0;
      this.#unasked = true;
      this.#after(SILENCE_MS, () => this.#lose());
    }
    this.#listener.message(message);
  }

  #lose() {
    this.#retry();
    this.#listener.loss();
  }

  #retry() {
    this.#hangUp();
    const wait = Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** this.#failures++);
    if (this.#wanted) this.#after(wait, () => this.#dial());
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #after(milliseconds, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, milliseconds);
  }
}
