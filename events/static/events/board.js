// Keeps an event's board current. The server sends the HTML of the parts that have changed, by their ids.

const board = () => /** @type {HTMLElement} */ (document.getElementById("event-board"));

document.body.addEventListener("nertz:board", (event) => {
  /** @type {{ parts: Record<string, string> }} */
  const { parts } = /** @type {CustomEvent} */ (event).detail;
  const { moment } = board().dataset;
  for (const [id, html] of Object.entries(parts)) renew(id, html);
  document.dispatchEvent(new Event("htmx:load")); // which puts the new times into the reader's zone
  if (board().dataset.moment !== moment) document.body.dispatchEvent(new Event("nertz:moment"));
});

document.addEventListener("htmx:load", markOwnRows);
markOwnRows();

/** What the reader has unfolded, scrolled or focused stays so. @param {string} id @param {string} html */
function renew(id, html) {
  const old = document.getElementById(id);
  if (!old) return;
  const unfolded = [...old.querySelectorAll("details[open]")].map((details) => details.id);
  const scrolled = old.querySelector(".bracket")?.scrollLeft ?? 0;
  const focused = old.contains(document.activeElement) && document.activeElement?.id;
  old.outerHTML = html;
  for (const each of unfolded) document.getElementById(each)?.setAttribute("open", "");
  if (scrolled) board().querySelector(".bracket")?.scrollTo({ left: scrolled });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** The board is the same for everybody, so each page finds its own reader in it. */
function markOwnRows() {
  const own = document.querySelector("[data-own-entrant]")?.getAttribute("data-own-entrant");
  for (const row of board().querySelectorAll("[data-entrant]")) {
    row.classList.toggle("mine", row.getAttribute("data-entrant") === own);
  }
}
