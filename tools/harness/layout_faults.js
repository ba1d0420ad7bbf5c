// Measures the page as it stands, and names all that is cut off, covered or too small for a thumb.
// `inView` selects what must also be seen whole with no scrolling.
(inView = []) => {
  const THUMB = 44;
  /** Players' own words and links may end in an ellipsis. None of the game's may. */
  const SHORTENED = "bdi.name, .last-said > span, .link code, .bubble span";
  /** A card's face is a drawing, and cards lie on each other. A hand is measured by its buttons. */
  const DRAWINGS = ".card, .held, .logo, svg, .unseen, option, .banner";

  const faults = new Set();
  const fault = (what, element) =>
    faults.add(`${what}: ${named(element)} "${element.textContent.trim().slice(0, 24)}"`);
  const named = (element) => element.closest("[class]")?.classList[0] ?? element.localName;
  const box = (element) => element.getBoundingClientRect();
  const isShown = (element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const overlap = (a, b) =>
    Math.min(a.right, b.right) > Math.max(a.left, b.left) + 1 &&
    Math.min(a.bottom, b.bottom) > Math.max(a.top, b.top) + 1;
  const fitsAcross = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1;
  const fitsDown = (a, b) => a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);

  // What is opened over the table is meant to hide it.
  const drawer = [...document.querySelectorAll(".talk[data-open]")].find(
    (each) => getComputedStyle(each).position === "fixed",
  );
  const layer =
    document.querySelector("dialog[open]") ??
    drawer ??
    document.querySelector(".game > .reactions") ??
    document.body;
  const underWheel = (element) =>
    layer.querySelector(".inline-choice") &&
    element.closest(".table") &&
    !element.closest(".inline-choice");
  const all = (selector) =>
    [...layer.querySelectorAll(selector)].filter((each) => isShown(each) && !underWheel(each));

  const knownFrames = new Map([[null, []]]);
  /** The element and those round it that hide what lies outside them, innermost first. */
  function framesOf(element) {
    if (!knownFrames.has(element)) {
      const { overflowY, position } = getComputedStyle(element);
      const own =
        overflowY === "visible" ? [] : [{ area: box(element), scrolls: overflowY === "auto" }];
      knownFrames.set(element, [
        ...own,
        ...framesOf(position === "fixed" ? null : element.parentElement),
      ]);
    }
    return knownFrames.get(element);
  }

  /** "cut" if no scrolling would show all of the area, and "away" if only scrolling would. */
  function sight(area, element) {
    let seen = "whole";
    for (const frame of [...framesOf(element), { area: screen, scrolls: false }]) {
      if (!fitsAcross(area, frame.area)) return "cut";
      if (seen === "whole" && !fitsDown(area, frame.area)) seen = frame.scrolls ? "away" : "cut";
    }
    return seen;
  }

  const range = new Range();
  /** The lines of a stretch of text, less the blank that a font has above and below its letters. */
  function linesOf(node, from = 0, to = node.length) {
    range.setStart(node, from);
    range.setEnd(node, to);
    return [...range.getClientRects()]
      .filter(({ width }) => width > 0)
      .map(({ x, y, width, height }) => new DOMRect(x, y + height * 0.2, width, height * 0.6));
  }

  function breaksAWord(node) {
    const words = [...node.data.matchAll(/[\p{sc=Latin}\p{sc=Cyrillic}]{2,}/gu)];
    return words.some(({ 0: word, index }) => {
      const pieces = linesOf(node, index, index + word.length);
      return pieces.at(-1)?.top > pieces[0]?.bottom;
    });
  }

  const texts = [];
  const walker = document.createTreeWalker(layer, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [node, element] = [walker.currentNode, walker.currentNode.parentElement];
    if (!node.data.trim() || element.closest(DRAWINGS) || !isShown(element) || underWheel(element))
      continue;
    const shortened = element.closest(SHORTENED);
    const lines = shortened ? [box(shortened)] : linesOf(node);
    const holder = element.closest(
      "button:not(.pile), .plate, .box, .badge, .small-card, .person, .bubble",
    );
    if (lines.length > 1 && !element.closest(".option small") && breaksAWord(node))
      fault("word broken", element);
    for (const area of lines.filter(({ width }) => width > 0)) {
      const seen = sight(area, shortened?.parentElement ?? element);
      if (seen === "cut") fault("cut off", element);
      if (holder && !(fitsAcross(area, box(holder)) && fitsDown(area, box(holder))))
        fault("spills", element);
      if (seen === "whole") texts.push({ element: shortened ?? element, area });
    }
  }

  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  for (const list of all("select")) {
    const { font, paddingLeft, paddingRight } = getComputedStyle(list);
    ruler.font = font;
    const room =
      list.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight);
    const ARROW = 16;
    for (const option of list.options) {
      if (ruler.measureText(option.text).width + ARROW > room + 1) fault("cut off", option);
    }
  }

  /** A badge and a count sit on the edge of their plate, and some bubbles on their speaker. */
  const sitsOn = (a, b) =>
    (a.matches(".badge, .count") && b.matches(".plate") && a.closest(".seat").contains(b)) ||
    (a.closest(".bubble") && b.matches(".avatar") && b.parentElement.contains(a)) ||
    b.closest("[data-you]")?.matches(`[data-seat="${a.closest(".bubble")?.dataset.key}"]`);
  const isRelated = (a, b) => a.contains(b) || b.contains(a) || sitsOn(a, b) || sitsOn(b, a);
  const solids = all(
    "button:not(.held), input, select, .plate, .count, .idle-faces, .discards, .caption," +
      ".owed, .badge, .last-move, .bubble, .avatar, .qr, .inline-choice",
  )
    .filter((element) => sight(box(element), element.parentElement) !== "away")
    .map((element) => ({ element, area: box(element) }));
  for (const hand of all(".hand")) {
    const top = Math.min(...all(".held .card").map((card) => box(card).top));
    const { x, width, bottom } = box(hand);
    solids.push({ element: hand, area: new DOMRect(x, top, width, bottom - top) });
  }
  for (const text of texts) {
    for (const other of [...texts, ...solids]) {
      if (overlap(text.area, other.area) && !isRelated(text.element, other.element))
        fault(`covered by ${named(other.element)}`, text.element);
    }
  }
  for (const [place, a] of solids.entries()) {
    if (sight(a.area, a.element.parentElement) === "cut") fault("cut off", a.element);
    for (const b of solids.slice(place + 1)) {
      if (overlap(a.area, b.area) && !isRelated(a.element, b.element))
        fault(`overlaps ${named(b.element)}`, a.element);
    }
  }

  for (const control of all("button, input, select")) {
    if (Math.min(control.offsetWidth, control.offsetHeight) < THUMB) fault("small", control);
  }
  for (const card of all(".held").filter(
    (each) => sight(box(each), each.parentElement) === "whole",
  )) {
    const { x, y, width, height } = box(card);
    const hits = [-16, 16].flatMap((across) =>
      [-16, 16].map((down) =>
        document.elementFromPoint(x + width / 2 + across, y + height / 2 + down),
      ),
    );
    if (hits.some((hit) => hit?.closest(".held") !== card)) fault("covered", card);
  }
  for (const frame of document.querySelectorAll("html, .game, .scrolls, .hand")) {
    if (frame.scrollWidth > frame.clientWidth) fault("scrolls sideways", frame);
  }
  for (const game of all(".game")) {
    if (game.scrollHeight > game.clientHeight + 1) fault("scrolls", game);
  }
  for (const selector of inView) {
    const wanted = all(selector);
    if (!wanted.length) faults.add(`missing: ${selector}`);
    for (const each of wanted) {
      if (sight(box(each), each.parentElement) !== "whole") fault("out of view", each);
    }
  }
  return [...faults];
};
