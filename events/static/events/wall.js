// Nobody scrolls a wall, so a board that is too long for it turns its own pages.

const PAGE_MS = 10_000;
const board = /** @type {HTMLElement} */ (document.querySelector(".wall-board"));

setInterval(() => {
  const atEnd = board.scrollTop + board.clientHeight >= board.scrollHeight - 1;
  const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
  board.scrollTo({ top: atEnd ? 0 : board.scrollTop + 0.85 * board.clientHeight, behavior });
}, PAGE_MS);
