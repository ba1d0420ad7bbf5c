// A tap counts only for what has been in its place for a moment, whatever put it there.
// So a second tap never lands on what the first one brought up, nor a late one on what slid in.

const REACTION_MS = 300;
/** No transition that a drawing starts lasts longer. */
const MOTION_MS = 500;
/** Longer than a finger rests on the screen for a tap. */
const KEPT_MS = 2000;
/** All that takes a tap or hides something that does. The later in the document lies on top. */
const CONTROLS = "button, select, input, [data-intent], .talk, dialog[open]";

/** Where the controls have been, oldest first. Each layout held until the next. */
let layouts = [];
let nextFrame;

/** Call this whenever something may have moved. It follows the motion to its end. */
export function noteLayout(until = performance.now() + MOTION_MS) {
  const since = performance.now();
  const places = [...document.querySelectorAll(CONTROLS)].map(placeOf).filter((p) => p.box.width);
  layouts = [...layouts.slice(Math.max(0, layoutAt(since - KEPT_MS))), { since, places }];
  cancelAnimationFrame(nextFrame);
  if (since < until) nextFrame = requestAnimationFrame(() => noteLayout(until));
}

/** Stop every tap that was not meant before anything else hears of it. */
export function guardTaps() {
  let pressedAt = 0;
  const guard = (event) => {
    if (isMeant(event, event.detail ? pressedAt : event.timeStamp)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const listen = (type, listener) => window.addEventListener(type, listener, { capture: true });
  listen("pointerdown", (event) => {
    pressedAt = event.timeStamp;
  });
  // A list opens as the finger goes down, and all else as it comes up.
  listen("mousedown", guard);
  listen("click", guard);
  listen("scroll", () => noteLayout());
}

/** A click with no `detail` comes from a key: it has a control, but no point. */
function isMeant({ target, detail, clientX: x, clientY: y }, time) {
  const control = target.closest(CONTROLS);
  if (!control || (!detail && control.type === "submit" && control.form)) return true;
  const first = layoutAt(time - REACTION_MS);
  const always = (find) =>
    layouts
      .slice(first)
      .map(({ places }) => places.findLast(find))
      .every((each, _, [once]) => each?.control === once?.control && each?.name === once?.name);
  const isUnder = ({ box }) => box.left <= x && x < box.right && box.top <= y && y < box.bottom;
  return first >= 0 && always((each) => each.control === control) && (!detail || always(isUnder));
}

function layoutAt(time) {
  return layouts.findLastIndex(({ since }) => since <= time);
}

/** A button whose name changes is another button. An open dialog has the whole window. */
function placeOf(control) {
  const shape = control.matches("dialog") ? document.getElementById("app") : control;
  const box = (control.querySelector(":scope > .card") ?? shape).getBoundingClientRect();
  const label = control.getAttribute("aria-label") ?? control.firstChild?.textContent;
  return { control, box, name: control.matches("button") && label };
}
