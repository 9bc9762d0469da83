// The entrants who played this deal earlier, each as they stood at this moment of the round.

import { gettext, ngettext } from "../../site/words.js";

/** @typedef {{name: string, steps: [t: number, left: number, points: number][], ms: number, called: boolean}} Ghost */

const TICK_MS = 200;

const list = /** @type {HTMLElement} */ (document.querySelector("[data-ghosts]"));
/** @type {Ghost[][]} */
let rounds = [];
let clock = { round: 0, t: 0, running: false, over: false, heardAt: 0 };

document.body.addEventListener("nertz:table", (event) => {
  const { table, cause } = /** @type {CustomEvent} */ (event).detail;
  const over = table.results.length >= table.round;
  clock = { round: table.round, t: table.t, running: table.phase === "playing", over, heardAt: performance.now() };
  if (cause === "snapshot" || cause === "dealt") load();
  draw();
});
setInterval(draw, TICK_MS);

async function load() {
  // If this fails the table has lost the server too, and its next snapshot asks again.
  const response = await fetch(list.dataset.ghosts ?? "").catch(() => null);
  if (response?.ok) ({ rounds } = await response.json());
}

function draw() {
  const t = clock.over ? Infinity : clock.t + (clock.running ? performance.now() - clock.heardAt : 0);
  const ghosts = rounds[clock.round - 1] ?? [];
  while (list.children.length > ghosts.length) list.lastElementChild?.remove();
  ghosts.forEach((ghost, index) => {
    const [, left, points] = ghost.steps.findLast(([when]) => when <= t) ?? ghost.steps[0];
    const called = ghost.called && t >= ghost.ms;
    const row = list.children[index] ?? list.appendChild(newRow());
    row.classList.toggle("called", called);
    const pile = called ? gettext("Nertz!") : ngettext("%(count)s left", "%(count)s left", left);
    [ghost.name, pile, gettext("%(points)s pts", { points: String(points).replace("-", "−") })].forEach((text, cell) => {
      if (row.children[cell].textContent !== text) row.children[cell].textContent = text;
    });
  });
}

function newRow() {
  const row = document.createElement("li");
  row.append(...["bdi", "b", "span"].map((tag) => document.createElement(tag)));
  return row;
}
