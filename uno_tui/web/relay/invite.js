// The invite in a link, as far as a browser can use it.

import { isCode } from "./bytes.js";

const HEAD = /uno(ws)?(s)?:\/\/([^/\s]+)\/([0-9a-z-]*)(.*)/is;
const PART = /^([a-z]+)(=|:\/\/)(.+)$/i;
const HOST_PORT = /^([\p{L}\p{N}_.:-]+):(\d{1,5})$/u;
const PERSONAL = /\+me=([a-z2-7]{32})(?=\+)/i;
const LOOPBACK = ["127.0.0.1", "localhost"];
const MOST_BROKERS = 6;

/**
 * The invite's `code`, the `brokers` to dial, a member's `personal` token if it has one, and its
 * `text` with that token and, as `shared`, without. Null if it is cut or mistyped.
 */
export function readInvite(pasted) {
  const found = HEAD.exec(pasted) ?? HEAD.exec(unescaped(pasted));
  if (!found) return null;
  const [whole, ws = "", s = "", hostPort, typed, rest] = found;
  const code = typed
    .toUpperCase()
    .replaceAll("-", "")
    .replaceAll("O", "0")
    .replaceAll(/[IL]/g, "1");
  // A chat may put anything after the invite, and a space or an escape in place of each +.
  const tail = rest.replaceAll(/%2B|%20| /gi, "+");
  const parts = /^\+[a-z]+[=:]/i.test(tail) ? /^\+(.*?)\+end(?![a-z]*[=:])/is.exec(tail) : [""];
  if (!isCode(code) || !parts) return null;
  const brokers = [{ scheme: ws ? `ws${s}`.toLowerCase() : "", hostPort }];
  for (const part of parts[1]?.split("+") ?? []) {
    const [, key, sign, value] = PART.exec(part) ?? [];
    if (sign === "://") brokers.push({ scheme: key.toLowerCase(), hostPort: value });
    else if (key === "path" || key === "user") brokers.at(-1)[key] = unescaped(value);
    else if (!sign) return null;
  }
  const text = whole.slice(0, whole.length - rest.length) + parts[0];
  const personal = PERSONAL.exec(text)?.[1].toLowerCase() ?? "";
  if (!personal && /\+me=/i.test(text)) return null;
  const shared = text.replace(PERSONAL, "");
  return { code, brokers: brokers.slice(0, MOST_BROKERS).flatMap(dialled), personal, text, shared };
}

/** People share what is in the address bar, so a personal token stays only in the tab's history. */
export function inviteOfThisTab() {
  const opened = readInvite(location.hash);
  if (opened?.personal) history.replaceState({ invite: opened.text }, "", `#${opened.shared}`);
  const kept = history.state?.invite && readInvite(history.state.invite);
  return kept || opened;
}

function dialled({ scheme, hostPort, path = "/", user }) {
  const [, host, port] = HOST_PORT.exec(hostPort.toLowerCase()) ?? [];
  if (!host || !(scheme === "wss" || (scheme === "ws" && LOOPBACK.includes(host)))) return [];
  const name = `${host.includes(":") ? `[${host}]` : host}:${port}`;
  // The path must not be able to change which server is dialled, and so is sent a password.
  const url = `${scheme}://${name}/${path.replace(/^\//, "").split("#")[0]}`;
  return URL.canParse(url) ? [{ url, name, user }] : [];
}

function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
