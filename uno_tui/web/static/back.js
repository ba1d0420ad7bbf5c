// The browser's Back closes what lies over the table, and leaves the site only if nothing does.

/** The address of the one entry that the page adds to the history, while it is the current one. */
let added = history.state?.catchesBack ? location.href : null;

/** Call this while something is open. */
export function catchBack() {
  if (added) return;
  history.pushState({ ...history.state, catchesBack: true }, "");
  added = location.href;
}

/** `close` closes the topmost thing, and returns whether there was one. */
export function onBack(close) {
  window.addEventListener("popstate", ({ state }) => {
    const wasCaught = added === location.href && !state?.catchesBack;
    added = state?.catchesBack ? location.href : null;
    // The entry outlasts what it was added for, so that closing never has to wait for the history.
    if (wasCaught && !close()) history.back();
  });
}
