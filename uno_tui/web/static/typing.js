// Whatever can be printed goes to the chat. The controller has the same rule, but its answer
// would come a round trip late, and the rest of the line would be taken for moves meanwhile.

/** A digit that went to the controller as a key, and a space after it. They may begin a line. */
let typed = "";

/** Open the chat if this key is text, which the browser then puts into the box. */
export function takesAsText({ key }, send) {
  const before = typed;
  const isKey = key === " " || (!before && digitsOnOffer().includes(key));
  const isText = !isKey && ([...key].length === 1 || ["Dead", "Process"].includes(key));
  if (key !== "Shift") typed = isKey && /^\d ?$/.test(before + key) ? before + key : "";
  if (isText) type(before, send);
  return isText;
}

export function type(text, send) {
  send({ is: "open_talk" });
  const box = document.getElementById("chat");
  box.setRangeText(text, box.value.length, box.value.length, "end");
}

/** The last digit was meant as a key. */
export function forgetDigit() {
  typed = "";
}

function digitsOnOffer() {
  if (document.querySelector("dialog[open]")) return [];
  const choices = document.querySelectorAll(".held kbd, .inline-choice button");
  return [...choices].map((_, place) => String(place + 1));
}
