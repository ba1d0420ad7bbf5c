// The page's half of the handshake and of the sealed channel, in WebCrypto alone.
// protocol/README.md specifies both, under "A page on a relay".

import { VERSION } from "../static/version.js";
import {
  fromBase64,
  fromNumber,
  joined,
  randomBytes,
  toBase64,
  toCode,
  toHex,
  toNumber,
} from "./bytes.js";

export const WELCOME = 5;
export const REFERRAL = 7;
const HELLO = 4;
const SEALED = 6;
const HEADER_BYTES = 17;
/** A packet may be overtaken by fewer than so many. */
const LATEST = 64;

const { subtle } = crypto;

export async function hasTheCurves() {
  try {
    await Promise.all([newEphemeral(), newSeatKey()]);
    return true;
  } catch {
    return false;
  }
}

/** A table's name in topics. */
export async function tableOf(code) {
  return toHex(await digest("uno table", code)).slice(0, 16);
}

/** A key pair in a form that can be stored. */
export async function newSeatKey() {
  const { privateKey } = await subtle.generateKey("Ed25519", true, ["sign", "verify"]);
  const { kty, crv, d, x } = await subtle.exportKey("jwk", privateKey);
  return { kty, crv, d, x };
}

/** The public key, and the proof that whoever has this channel holds it. */
export async function proveSeat(seatKey, channel) {
  const key = await subtle.importKey("jwk", seatKey, "Ed25519", false, ["sign"]);
  const signature = await subtle.sign("Ed25519", key, joined("uno page seat", channel.transcript));
  return { key: toBase64(fromBase64(seatKey.x)), signature: toBase64(joined(signature)) };
}

/**
 * Begin a handshake: its `packet` is the hello, and `accept` takes the welcome to that.
 * `accept` rejects anything else, and gives the host's `version`, its `club` and the `channel`.
 * `refer` takes an heir's answer in the host's place, and gives the heir's `code` and `name`.
 */
export async function greet(code, inbox, ephemeral, nonce = randomBytes(12)) {
  const { publicKey, privateKey } = ephemeral ?? (await newEphemeral());
  const own = joined(await subtle.exportKey("raw", publicKey));
  const cipher = await cipherOf(await derive(joined(code), joined("uno page greeting"), 32));
  const hello = { version: VERSION, inbox: toBase64(inbox), ephemeral: toBase64(own) };
  const sealed = await cipher.seal(nonce, joined([HELLO]), joined(JSON.stringify(hello)));

  async function read(packet) {
    const plain = await cipher.open(packet.slice(1, 13), packet.slice(0, 1), packet.slice(13));
    return JSON.parse(new TextDecoder().decode(plain));
  }

  async function accept(packet) {
    const welcome = await read(packet);
    const [host, offered] = [welcome.key, welcome.ephemeral].map(fromBase64);
    await checkCode(host, code);
    const said = [[VERSION, welcome.version], inbox, own, host, offered];
    const transcript = await digest("uno page handshake", ...said);
    await verify(host, welcome.signature, joined("uno page host", transcript));
    const club = welcome.club && (await provenClub(welcome.club, host));

    const other = await subtle.importKey("raw", offered, "X25519", false, []);
    const shared = await subtle.deriveBits({ name: "X25519", public: other }, privateKey, 256);
    const keys = await derive(shared, joined("uno page channel", transcript), 72);
    const ciphers = await Promise.all([keys.slice(8, 40), keys.slice(40)].map(cipherOf));
    const channel = new Channel(keys.slice(0, 8), transcript, ...ciphers);
    return { version: welcome.version, club, channel };
  }

  async function refer(packet) {
    const { warrant, key, signature } = await read(packet);
    const [host, heir] = [warrant.host, key].map(fromBase64);
    await Promise.all([checkCode(host, code), checkCode(heir, warrant.heir)]);
    await verify(host, warrant.signature, statementOf(warrant));
    await verify(heir, signature, joined("uno referral", inbox));
    if (Date.now() >= 1000 * warrant.expires) throw new Error("expired");
    return { code: warrant.heir, name: warrant.name };
  }

  return { packet: joined([HELLO], nonce, sealed), accept, refer };
}

/** Each direction counts its packets. Let each call finish before the next of its kind. */
class Channel {
  #id;
  #sending;
  #receiving;
  #sent = 0;
  #received = [0];

  constructor(id, transcript, sending, receiving) {
    this.transcript = transcript;
    this.#id = id;
    this.#sending = sending;
    this.#receiving = receiving;
  }

  async seal(plain) {
    const counter = ++this.#sent;
    const header = joined([SEALED], this.#id, fromNumber(counter, 8));
    return joined(header, await this.#sending.seal(fromNumber(counter, 12), header, plain));
  }

  /** Rejects a packet that is repeated or very late, like a forged one. */
  async open(packet) {
    const [header, sealed] = [packet.slice(0, HEADER_BYTES), packet.slice(HEADER_BYTES)];
    const counter = toNumber(header.slice(9));
    const tooLate = Math.max(...this.#received) - LATEST;
    if (counter <= tooLate || this.#received.includes(counter)) throw new Error("late");
    const plain = await this.#receiving.open(fromNumber(counter, 12), header, sealed);
    this.#received = [...this.#received.filter((each) => each > tooLate), counter];
    return plain;
  }
}

async function checkCode(publicKey, code) {
  if (toCode(await digest("uno invite", publicKey)) !== code) throw new Error("another key");
}

/** What a host signs for an heir: these four as a msgpack array, each in its shortest form. */
function statementOf({ heir, name, match, expires }) {
  const [text, id] = [joined(String(name)), fromBase64(match)];
  const texts = joined([0xb4], heir, text.length < 32 ? [0xa0 + text.length] : [0xd9, text.length]);
  return joined(
    "uno heir",
    [0x94],
    texts,
    text,
    [0xc4, id.length],
    id,
    [0xce],
    fromNumber(expires, 4),
  );
}

/** The club's key, once it and the host's have each signed the other. */
async function provenClub({ key, name, by_club, by_host }, host) {
  const club = fromBase64(key);
  const statement = joined("uno club", club, host, String(name));
  await verify(club, by_club, statement);
  await verify(host, by_host, statement);
  return toHex(club);
}

async function verify(publicKey, signature, message) {
  const key = await subtle.importKey("raw", publicKey, "Ed25519", false, ["verify"]);
  const isTrue = await subtle.verify("Ed25519", key, fromBase64(signature), message);
  if (!isTrue) throw new Error("forged");
}

function newEphemeral() {
  return subtle.generateKey("X25519", false, ["deriveBits"]);
}

async function digest(...parts) {
  return new Uint8Array(await subtle.digest("SHA-256", joined(...parts)));
}

async function derive(secret, info, length) {
  const key = await subtle.importKey("raw", secret, "HKDF", false, ["deriveBits"]);
  const how = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info };
  return new Uint8Array(await subtle.deriveBits(how, key, 8 * length));
}

async function cipherOf(secret) {
  const key = await subtle.importKey("raw", secret, "AES-GCM", false, ["encrypt", "decrypt"]);
  const by = (method) => async (iv, additionalData, data) =>
    new Uint8Array(await subtle[method]({ name: "AES-GCM", iv, additionalData }, key, data));
  return { seal: by("encrypt"), open: by("decrypt") };
}
