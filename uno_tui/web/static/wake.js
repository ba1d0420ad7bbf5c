// Keeps a phone from locking while its player waits for their turn. Browsers allow it only with TLS.

let lock = null;

/** A browser drops the lock when the page is hidden, so call this again when it is shown. */
export function stayAwake(isWanted) {
  if (isWanted && !document.hidden) {
    // It is refused when the battery is low, and the game goes on without it.
    lock ??= navigator.wakeLock?.request("screen").catch(() => null);
  } else {
    lock?.then((held) => held?.release());
    lock = null;
  }
}
