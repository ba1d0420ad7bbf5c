// Building elements, and bringing the document in step with them. No string is ever parsed as HTML.

const SVG = "http://www.w3.org/2000/svg";

/**
 * An element: `el("button.big", { intent, disabled }, "Draw")`.
 *
 * `key` identifies it from one drawing to the next, `intent` is what a click on it sends, and
 * `vars` are CSS variables. Attributes and children that are false, null or undefined are left out.
 */
export function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), classes, attributes, children);
}

/** The same, for SVG. */
export function svg(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElementNS(SVG, tag), classes, attributes, children);
}

/** One of the drawings in index.html. */
export function icon(id) {
  return svg("svg.icon", { "aria-hidden": "true" }, svg("use", { href: `#${id}` }));
}

export function hasIcon(id) {
  return document.getElementById(id) !== null;
}

const isGiven = (value) => value !== false && value !== null && value !== undefined;
const given = (children) => children.flat(Infinity).filter((each) => isGiven(each) && each !== "");

function filled(element, classes, { key, intent, vars = {}, ...attributes } = {}, children) {
  if (classes.length) element.classList.add(...classes);
  const all = { ...attributes, "data-key": key, "data-intent": intent && JSON.stringify(intent) };
  for (const [name, value] of Object.entries(all)) {
    if (isGiven(value)) element.setAttribute(name, value === true ? "" : value);
  }
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  element.append(...given(children));
  return element;
}

/**
 * Make `parent` hold what `children` describe, keeping the elements that it has already.
 * So a redraw interrupts no tap, no typing and no animation, and leaves the focus where it is.
 */
export function draw(parent, ...children) {
  const nodes = given(children).map((each) => (each instanceof Node ? each : new Text(each)));
  const unused = [...parent.childNodes];
  const wanted = nodes.map((node) => {
    const place = unused.findIndex((old) => identity(old) === identity(node));
    return place < 0 ? node : updated(unused.splice(place, 1)[0], node);
  });
  for (const node of unused) node.remove();
  wanted.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place]);
  });
}

function identity(node) {
  return `${node.nodeName} ${node.classList?.[0]} ${node.dataset?.key}`;
}

function updated(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  if (old instanceof Text) {
    old.data = fresh.data;
    return old;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy forbids the style attribute, but not the object behind it.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  draw(old, [...fresh.childNodes]);
  return old;
}
