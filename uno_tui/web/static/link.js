// The link that the page was opened with, and the seat that it leads to.
// People share what is in the address bar, so a personal token never stays there. The tab's own
// history keeps it instead, which works even where the browser stores nothing.

const TABLE_TOKEN_LETTERS = 16;
const MOST_LETTERS = 200;
const SEAT_KEY = "uno seat ";
const SIGN = /#|%(?:25)*23|%EF%BC%83/i;

export const address = new URL(".", location.href.split(SIGN)[0]).href;

let kept = history.state?.link ?? readLink();
show();

// Opening a link in this tab changes only what follows the #, which loads nothing by itself.
window.addEventListener("popstate", () => {
  if (location.href === sharedLink()) return show();
  kept = history.state?.link ?? readLink();
  show();
  location.reload();
});

/** A chat may have escaped the #, and put anything after the token or inside it. */
function readLink() {
  const escaped = location.href.split(SIGN).slice(1).join(" ").replaceAll("&", " ");
  const text = new URLSearchParams(`text=${escaped}`).get("text").normalize("NFKC").toLowerCase();
  const letters = text.replaceAll(/%(25)*[0-9a-f]{2}|[^a-z2-7]/g, "").slice(0, MOST_LETTERS);
  return { letters, table: letters.length === TABLE_TOKEN_LETTERS ? letters : "" };
}

/** What the door needs to find the table, and this browser's seat at it. */
export function tokens() {
  return { token: kept.letters, seat: kept.seat ?? storedSeat(kept.letters) };
}

/** The seat that this browser had under a link that its club has replaced, the latest first. */
export function earlierSeat(tableTokens) {
  return tableTokens.map(storedSeat).find(Boolean) ?? "";
}

export function keepTable(token) {
  kept.table = token;
  show();
}

export function keepSeat(token) {
  kept.seat = token;
  show();
  const key = SEAT_KEY + kept.table;
  try {
    // A friend's own link, opened on a borrowed phone, must not cost its owner their seat.
    const isBorrowed = kept.letters.includes(token) && localStorage.getItem(key);
    if (!isBorrowed) localStorage.setItem(key, JSON.stringify(token));
  } catch {}
}

function storedSeat(letters) {
  try {
    const isOfThisTable = (key) =>
      key.startsWith(SEAT_KEY) && letters.includes(key.slice(SEAT_KEY.length).toLowerCase());
    return JSON.parse(localStorage.getItem(Object.keys(localStorage).find(isOfThisTable))) ?? "";
  } catch {
    return "";
  }
}

function sharedLink() {
  return kept.table ? `${address}#${kept.table}` : address;
}

function show() {
  history.replaceState({ ...history.state, link: kept }, "", sharedLink());
}
