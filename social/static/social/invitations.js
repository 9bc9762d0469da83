// Shows the invitations that float over a page. One that the player hides stays hidden in this tab, and waits in the inbox.

const tray = /** @type {HTMLElement} */ (document.querySelector(".invitations"));

/** @type {(type: string, listener: (event: any) => void) => void} */
const on = (type, listener) => tray.addEventListener(type, listener);
/** @param {ParentNode} parent */
const cardsIn = (parent) => /** @type {HTMLElement[]} */ ([...parent.querySelectorAll("[data-invitation]")]);
/** @param {HTMLElement} card */
const keyOf = (card) => `invitation-${card.dataset.invitation}`;

show();
on("htmx:afterSwap", show);

// Swapping in the same again would only lose a press, and be read out twice.
on("htmx:beforeSwap", ({ detail }) => {
  const fetched = new DOMParser().parseFromString(detail.serverResponse, "text/html");
  if (cardsIn(fetched).map(keyOf).join() === cardsIn(tray).map(keyOf).join()) detail.shouldSwap = false;
});

on("click", ({ target }) => {
  if (!target.matches("[data-hide]")) return;
  const card = target.closest("[data-invitation]");
  card.hidden = true;
  storage()?.setItem(keyOf(card), "hidden");
});

// A table has no `nertz:connected`. Its snapshot is what follows every connection.
document.body.addEventListener("nertz:table", (event) => {
  if (/** @type {CustomEvent} */ (event).detail.cause === "snapshot") document.body.dispatchEvent(new Event("nertz:invitations"));
});

/** Not over the page that an invitation leads to, which has the same buttons. */
function show() {
  for (const card of cardsIn(tray)) card.hidden = card.dataset.page === location.pathname || Boolean(storage()?.getItem(keyOf(card)));
}

function storage() {
  try {
    return sessionStorage;
  } catch {
    return null; // The browser is set to refuse it.
  }
}
