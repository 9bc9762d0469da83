// Keeps the lobby's list current. The server sends the order of its parts, and the HTML of those that have changed.

const list = /** @type {HTMLElement} */ (document.querySelector("[data-lobby-page]"));

document.body.addEventListener("nertz:lobby", (event) => {
  /** @type {{ order?: string[], parts: Record<string, string> }} */
  const { order, parts } = /** @type {CustomEvent} */ (event).detail;
  if (!order) return;
  const focused = document.activeElement?.id;
  for (const part of [...list.children]) if (!order.includes(part.id)) part.remove();
  order.forEach((id, index) => {
    const part = id in parts ? renewed(id, parts[id]) : document.getElementById(id);
    if (part && list.children[index] !== part) list.insertBefore(part, list.children[index] ?? null);
  });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
});

/** Keeps the element that is there if it is the same, since a new one would lose a press. @param {string} id @param {string} html */
function renewed(id, html) {
  const old = document.getElementById(id);
  const fresh = document.createRange().createContextualFragment(html).firstElementChild;
  if (old?.isEqualNode(fresh)) return old;
  old?.remove();
  return fresh;
}
