// What has been typed and not yet sent. A box that goes, as when the link drops, returns with it.

/** By the label of their box. */
const drafts = new Map();

const labelOf = (box) => box.getAttribute("aria-label");

document.addEventListener("input", ({ target }) => {
  if (target.matches("input")) drafts.set(labelOf(target), target.value);
});

export function restoreDrafts() {
  for (const box of document.querySelectorAll("input:not(:focus)")) {
    if (drafts.has(labelOf(box)) && box.value === box.defaultValue) {
      box.value = drafts.get(labelOf(box));
    }
  }
}

/** What a form held has been sent, or given up. */
export function forgetDrafts(form) {
  for (const box of form?.querySelectorAll("input") ?? []) drafts.delete(labelOf(box));
}
