// Bytes, and the forms in which they are written.

const DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

/** Each part is a text, a list of bytes or a buffer. */
export function joined(...parts) {
  const bytesOf = (part) =>
    typeof part === "string" ? new TextEncoder().encode(part) : new Uint8Array(part);
  return Uint8Array.from(parts.flatMap((part) => [...bytesOf(part)]));
}

/** Big-endian, in so many bytes. */
export function fromNumber(number, length) {
  const byteAt = (_, place) => Math.floor(number / 256 ** (length - 1 - place)) % 256;
  return Uint8Array.from({ length }, byteAt);
}

export function toNumber(bytes) {
  return bytes.reduce((number, byte) => 256 * number + byte, 0);
}

export function toHex(bytes) {
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function toBase64(bytes) {
  return btoa(String.fromCharCode(...bytes));
}

/** In either alphabet, that of URLs too. */
export function fromBase64(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (character) => character.charCodeAt(0));
}

/** The first 19 digits of five bits, and their check digit: an invite's code. */
export function toCode(bytes) {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, "0")).join("");
  const digits = bits.match(/.{5}/g).map((each) => DIGITS[Number.parseInt(each, 2)]);
  return withCheckDigit(digits.slice(0, 19).join(""));
}

export function isCode(text) {
  const isWellMade = typeof text === "string" && /^[0-9A-HJKMNP-TV-Z]{20}$/.test(text);
  return isWellMade && withCheckDigit(text.slice(0, 19)) === text;
}

function withCheckDigit(digits) {
  let check = 0;
  for (const digit of digits) {
    check = (check ^ DIGITS.indexOf(digit)) << 1;
    if (check & 32) check ^= 37;
  }
  return digits + DIGITS[check];
}

export function randomBytes(length) {
  return crypto.getRandomValues(new Uint8Array(length));
}
