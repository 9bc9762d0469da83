// The keeper's page: opens rounds for typing, and shows those that the server does not have yet.

import { gettext } from "../site/words.js";
import { closeEntry, openEntry, showRefusal } from "./entry.js";
import { drafts, flush, outbox } from "./outbox.js";
import { emptyRound, pointsOf, withMinus } from "./rounds.js";
import { padId, part } from "./sheet.js";

/** @typedef {import("./types").Typed} Typed */
/** @typedef {import("./types").Waiting} Waiting */

/** How long the dialog waits to hear that a round is impossible. After that, the page tells. */
const ANSWER_MS = 1500;
/** Where this tab notes the round that is open, so that a reload comes back to it. */
const OPEN = `pad:${padId}:open`;

/** @returns {import("./types").State} */
const state = () => JSON.parse(document.getElementById("pad-state")?.textContent ?? "");
const nextNumber = () => Math.max(state().rounds.length, ...outbox.numbers()) + 1;

/** @param {number} number */
function open(number) {
  const [waiting, stored] = [outbox.all()[number], state().rounds[number - 1]];
  const round = drafts.all()[number] ?? waiting ?? stored ?? emptyRound(state().names.length);
  sessionStorage.setItem(OPEN, String(number));
  openEntry({ number, round, state: state(), save: (typed) => save(number, typed) });
  if (waiting?.refusal) showRefusal(waiting.refusal);
}

/** @param {number} number @param {Typed} round */
async function save(number, round) {
  // Once they have been told of the other page's round, saving means to replace it.
  const replaced = outbox.all()[number]?.refusal?.code === "round_taken" ? state().rounds[number - 1] : undefined;
  outbox.put(number, { ...round, key: replaced?.key ?? round.key });
  drafts.put(number);
  await Promise.race([flush(), new Promise((resolve) => setTimeout(resolve, ANSWER_MS))]);
  if (sessionStorage.getItem(OPEN) !== String(number)) return;
  const refusal = outbox.all()[number]?.refusal;
  if (refusal) return showRefusal(refusal);
  closeEntry();
  draw();
  scrollTo({ top: 0 });
}

function draw() {
  const { rounds, rules } = state();
  const waiting = Object.entries(outbox.all()).map(([number, round]) => ({ number: Number(number), round }));
  const onTheirWay = waiting.filter(({ round }) => !round.refusal);
  part("waiting").hidden = !waiting.length;
  part("waiting").replaceChildren(...waiting.map(({ number, round }) => waitingNotice(number, round)));
  for (const total of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-total]"))) {
    const seat = Number(total.dataset.seat);
    const changes = onTheirWay.map(({ number, round }) => (pointsOf(round, seat, rules) ?? 0) - (rounds[number - 1]?.points[seat] ?? 0));
    total.textContent = withMinus(changes.reduce((sum, change) => sum + change, Number(total.dataset.total)));
  }
  part("sheet").classList.toggle("is-behind", onTheirWay.length > 0);
  document.querySelector("[data-enter=next]")?.replaceChildren(gettext("Enter round %(number)s", { number: nextNumber() }));
}

/** @param {number} number @param {Waiting} round */
function waitingNotice(number, { refusal }) {
  const template = /** @type {HTMLTemplateElement} */ (part("waiting-round"));
  const notice = /** @type {HTMLElement} */ (template.content.children[0].cloneNode(true));
  // A round that only waits for an earlier one has nothing wrong with it.
  const problem = refusal && !(refusal.code === "not_next_round" && outbox.all()[number - 1]) ? refusal.message : "";
  notice.classList.toggle("error", Boolean(problem));
  notice.children[0].textContent = problem || gettext("Round %(number)s is safe on this device, and waiting to be sent.", { number });
  notice.querySelector("[data-enter]")?.setAttribute("data-enter", String(number));
  notice.querySelector("[data-discard]")?.setAttribute("data-discard", String(number));
  return notice;
}

document.addEventListener("click", ({ target }) => {
  const { enter, discard } = target instanceof HTMLElement ? target.dataset : /** @type {DOMStringMap} */ ({});
  if (enter) open(Number(enter) || nextNumber());
  if (discard && confirm(gettext("Discard what you typed for round %(number)s?", { number: discard }))) {
    for (const shelf of [outbox, drafts]) shelf.put(Number(discard));
    draw();
  }
});

part("entry").addEventListener("close", () => {
  // Closing calls off a correction. A new round is kept, to be finished later.
  const number = Number(sessionStorage.getItem(OPEN));
  if (number < nextNumber()) drafts.put(number);
  sessionStorage.removeItem(OPEN);
});

document.body.addEventListener("pad:shown", draw);
addEventListener("storage", draw);
draw();
flush();
if (sessionStorage.getItem(OPEN)) open(Number(sessionStorage.getItem(OPEN)));
