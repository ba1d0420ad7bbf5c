// The static page's way to its host, through the invite's relays. It takes the place of the web
// door's connection.js, and like that comes back by itself until a host says that it should not.
//
//   open -> searching -- a welcome --> at a host -- its last word --> closed
//              ^---- silence, a pause, a move ----+

import { catalogues } from "../static/catalogues.js";
import { VERSION } from "../static/version.js";
import { isCode, randomBytes, toHex } from "./bytes.js";
import { asking, ending, language, sentence } from "./entrance.js";
import { inviteOfThisTab, readInvite } from "./invite.js";
import { Memory } from "./memory.js";
import { Broker } from "./mqtt.js";
import { hasTheCurves, newSeatKey, proveSeat, REFERRAL, WELCOME } from "./sealing.js";
import { Search } from "./search.js";
import { Stream } from "./stream.js";

const TICK_MS = 250;
const SILENCE_MS = 7000;
const ASK_OTHERS_MS = 3000;
const SAY_AWAY_MS = 5000;
/** Longer than a takeover takes: a club would answer at once, with a lobby in place of the match. */
const GO_HOME_MS = 50000;
const MOST_HEIRS = 20;
const MOST_WAITING_PACKETS = 200;

const address = location.href.split(/[#?]/)[0];
/** A file's path is no use to friends, and no business of the host's. */
const publicAddress = location.protocol === "file:" ? "" : address;

export class RelayConnection {
  #listener;
  #invite = inviteOfThisTab();
  #inbox = randomBytes(8);
  #brokers = [];
  #memory = null;
  /** The codes of heirs to whom the link has led, while its own host was silent. */
  #referred = [];
  #search = null;
  #stream = null;
  #ticking;
  #work = Promise.resolve();
  #waitingPackets = 0;
  #unasked = false;
  /** Takes the answer to the page's own question, while one is open. */
  #answer = null;
  /** Why the page is searching, as far as it has said so. */
  #said = "";

  /** The listener gives the `hello(unasked)`, and is told of each `message` and each `loss`. */
  constructor(listener) {
    this.#listener = listener;
    document.addEventListener("visibilitychange", () => this.#tick());
    // Opening a link in this tab changes only what follows the #, which loads nothing by itself.
    window.addEventListener("hashchange", () => location.reload());
  }

  async open() {
    if (window.top !== window) return this.#close("framed");
    if (!window.isSecureContext) return this.#close("insecure");
    if (!(await hasTheCurves())) return this.#close("old_browser");
    if (!this.#invite) return this.#askForTheLink(location.hash && sentence("link_cut"));
    if (!this.#invite.brokers.length) return this.#close("no_websocket");
    if (!this.#brokers.length) this.#brokers = this.#invite.brokers.map((each) => this.#to(each));
    this.#memory ??= Memory.behind(this.#invite.code, this.#invite.personal);
    this.#unasked = false;
    this.#beginSearch("", ASK_OTHERS_MS);
    clearInterval(this.#ticking);
    this.#ticking = setInterval(() => this.#tick(), TICK_MS);
  }

  /** Returns whether it was taken. Nothing waits for another host: there it might mean more. */
  send(intent) {
    if (this.#answer && intent.is === "answer") this.#answer(intent.value);
    else return this.#stream?.send(intent) ?? false;
    return true;
  }

  remember(name, value) {
    if (this.#stream) this.#memory.set(name, value);
  }

  #to(address) {
    const broker = new Broker(address, `uno/1/+/${toHex(this.#inbox)}`, {
      packet: (packet) => this.#arrive(packet, broker),
      change: () => this.#tick(),
    });
    return broker;
  }

  /** Cryptography takes its time, and packets must still be taken in their order. */
  #inTurn(act) {
    this.#work = this.#work.then(act).catch(reportError);
  }

  #tick() {
    this.#inTurn(async () => {
      if (!(this.#stream || this.#search)) return;
      for (const broker of this.#brokers) broker.keepUp();
      const stream = this.#stream;
      if (!stream) return this.#goOnSearching();
      if (stream.broker.state === "up" && Date.now() < stream.heardAt + SILENCE_MS) {
        return stream.flush();
      }
      this.#beginSearch("", GO_HOME_MS);
      this.#listener.loss();
    });
  }

  #beginSearch(said, goHomeAfter) {
    const home = this.#invite.code;
    const last = this.#memory?.get("at") ?? home;
    const codes = new Set([last, home, ...this.#referred, ...(this.#memory?.get("heirs") ?? [])]);
    const first = [last, ...this.#referred];
    const after = (code) =>
      first.includes(code) ? 0 : code === home ? goHomeAfter : ASK_OTHERS_MS;
    const places = [...codes].map((code) => ({ code, after: after(code) }));
    this.#search = new Search(this.#inbox, places);
    this.#stream = null;
    this.#said = said;
    this.#tick();
  }

  async #goOnSearching() {
    const up = this.#brokers.filter(({ state }) => state === "up");
    if (up.length) await this.#search.sayHello(up);
    else this.#search.startAgain();
    const isTrying = this.#brokers.some((each) => each.state === "new" && !each.needsPassword);
    if (this.#answer || (up.length ? this.#search.waited < SAY_AWAY_MS : isTrying)) return;
    const locked = this.#brokers.find(({ needsPassword }) => needsPassword);
    const [{ state, address }] = this.#brokers;
    const { referral } = this.#search;
    if (referral && !this.#referred.includes(referral.code)) this.#offer(referral);
    else if (locked && !this.#unasked) this.#askForThePassword(locked);
    else if (locked?.state === "wrong_password") this.#close("wrong_password", "if_asked");
    else if (!up.length) this.#say(state === "refused" ? "turned_down" : "no_relay", address.name);
    else if (this.#said !== "by_the_host") this.#say("host_away");
  }

  #say(why, address) {
    if (why !== this.#said) this.#listener.message(ending(why, "by_itself", { address }));
    this.#said = why;
  }

  /** The guest is told who hosts, and goes there only by choice. */
  #offer({ code, name }) {
    this.#referred = [code];
    this.#close("heir_hosts", "if_asked", { name });
  }

  #askForTheLink(error) {
    this.#answer = (typed) => {
      const invite = readInvite(typed);
      if (invite) location.hash = invite.text;
      else this.#askForTheLink(sentence("link_cut"));
    };
    this.#listener.message(asking({ title: sentence("join"), text: sentence("paste"), error }));
  }

  /** Only before a host has drawn anything, so that a guest can tell who is asking. */
  #askForThePassword(broker) {
    const { user, name } = broker.address;
    const text = sentence("password", { user, address: name });
    const error = broker.state === "wrong_password" && sentence("wrong_password");
    this.#answer = (typed) => {
      broker.password = typed;
      broker.hangUp();
      this.#answer = null;
      this.#listener.message(asking(null));
      this.#beginSearch("", ASK_OTHERS_MS);
    };
    this.#listener.message(asking({ title: sentence("login"), text, error, secret: true }));
  }

  #arrive(packet, broker) {
    if (this.#waitingPackets >= MOST_WAITING_PACKETS) return;
    this.#waitingPackets++;
    this.#inTurn(async () => {
      this.#waitingPackets--;
      if (packet[0] === WELCOME) {
        const host = await this.#search?.take(packet);
        if (host) await this.#claimSeat(host, broker);
      } else if (packet[0] === REFERRAL) {
        await this.#search?.noteReferral(packet);
      } else {
        const messages = await this.#stream?.receive(packet).catch(() => null);
        for (const message of messages ?? []) if (this.#stream) this.#take(message);
      }
    });
  }

  async #claimSeat({ code, club, version, channel, topic, handshakeMs }, broker) {
    if (version !== VERSION) return this.#close(version > VERSION ? "old_page" : "old_host");
    const follows = code !== this.#invite.code;
    const followed = follows ? (this.#memory ?? Memory.of(this.#invite.code)) : null;
    // Only the club's own host, who gave a personal token out, is ever sent it.
    const token = club && !follows ? this.#invite.personal : "";
    const own = Memory.of(code, club, followed);
    const memory = token ? own.forPersonalLink(code, token) : own;
    // Kept before the host hears of it: a seat whose key is lost could never be taken again.
    if (!memory.get("key")) memory.set("key", await newSeatKey());
    memory.set("at", code);
    const proof = await proveSeat(memory.get("key"), channel);
    const name = memory.get("name") ?? "";
    const preferences = memory.get("preferences") ?? { language };
    const known = { token, address: publicAddress, name, preferences };
    const hello = { ...this.#listener.hello(this.#unasked), ...known };
    this.#memory = memory;
    this.#referred = [];
    this.#search = this.#answer = null;
    this.#stream = new Stream(channel, handshakeMs, (packet) => broker.publish(topic, packet));
    this.#stream.broker = broker;
    this.#stream.send({ ...proof, hello, follows });
  }

  #take(message) {
    this.#unasked = true;
    if (message.is === "words") catalogues[message.language] = message.words;
    if (message.is === "moved" && isCode(message.code)) this.#memory.set("at", message.code);
    if (message.is === "heirs") {
      this.#memory.set("heirs", message.codes.filter(isCode).slice(0, MOST_HEIRS));
    }
    if (message.is === "end") this.#leave(message.comes_back);
    this.#listener.message(message);
  }

  #leave(comesBack) {
    if (comesBack === "by_itself") return this.#beginSearch("by_the_host", GO_HOME_MS);
    if (comesBack === "never") this.#memory.set("at", this.#invite.code);
    this.#stop();
  }

  #close(why, comesBack = "never", fields = { address }) {
    this.#stop();
    this.#listener.message(ending(why, comesBack, fields));
  }

  #stop() {
    this.#stream = this.#search = null;
    clearInterval(this.#ticking);
    for (const broker of this.#brokers) broker.hangUp();
  }
}
