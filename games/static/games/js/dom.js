// Small helpers that touch the page only when something has changed.

/** The element with this `data-part`. @param {string} name @param {ParentNode} [root] */
export const part = (name, root = document) => /** @type {HTMLElement} */ (root.querySelector(`[data-part="${name}"]`));

/** A copy of a template's first element. @param {string} name */
export function fromTemplate(name) {
  const { content } = /** @type {HTMLTemplateElement} */ (part(name));
  return /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
}

/** @param {string} tag @param {string} className @param {string} text */
export const make = (tag, className, text) => Object.assign(document.createElement(tag), { className, textContent: text });

/** @param {HTMLElement} element @param {string | number} text */
export function setText(element, text) {
  if (element.textContent !== `${text}`) element.textContent = `${text}`;
}

/** Sets the text of several parts. @param {ParentNode} root @param {Record<string, string | number>} texts */
export function fill(root, texts) {
  for (const [name, text] of Object.entries(texts)) setText(part(name, root), text);
}

/** @param {Element} element @param {string} name @param {string} value */
export function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/** @param {HTMLElement} element @param {unknown} shown */
export function show(element, shown) {
  element.toggleAttribute("hidden", !shown);
}

/** Places and sizes an element. Its width becomes its `em`. @param {HTMLElement} element @param {Box} box */
export function put({ style }, { x, y, w, h }) {
  style.transform = `translate(${Math.round(x)}px,${Math.round(y)}px)`;
  style.fontSize = style.width = `${w}px`;
  style.height = `${h}px`;
}

/** With a true minus sign. @param {number} number */
export const figure = (number) => `${number}`.replace("-", "−");
/** @param {number} number */
export const signed = (number) => (number > 0 ? `+${number}` : figure(number));
