// What has been typed and not yet sent. A box that goes, as when the link drops, returns with it.

/** By the label of their box. */
const drafts = new Map();

const labelOf = (box) => box.getAttribute("aria-label");

document.addEventListener("input", ({ target }) => {
  // A host could draw a box with the label of the one that asked for a broker's password.
  if (target.matches("input:not([type=password])")) drafts.set(labelOf(target), target.value);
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

/** The form that is open, and the one that was when the door last began afresh. */
const forms = { open: null, interrupted: null };

/** Returns the answers that put back what an interrupted form held, once it is opened again. */
export function followForm(question, afresh) {
  const { open, interrupted } = forms;
  // A form with no buttons applies each change at once, and so has nothing to lose.
  if (question?.is !== "form" || !question.buttons.length) {
    if (afresh) forms.interrupted = open ?? interrupted;
    if (afresh || question?.is !== "text") forms.open = null;
    return [];
  }
  forms.open = question;
  if (interrupted?.title !== question.title) return [];
  forms.interrupted = null;
  return interrupted.fields
    .filter(({ id, value }) => question.fields.some((now) => now.id === id && now.value !== value))
    .map(({ id, value }) => ({ is: "answer", question: question.id, option: id, value }));
}
