// The dialog in which a round is typed, with one thumb on its keypad or on a keyboard.

import { gettext } from "../site/words.js";
import { drafts } from "./outbox.js";
import { BOXES, SAT_OUT, callerOf, fitted, pointsOf, withMinus } from "./rounds.js";
import { part } from "./sheet.js";

/** @typedef {import("./types").Typed} Typed */
/** @typedef {import("./types").State} State */
/** @typedef {import("./types").Refusal} Refusal */
/** @typedef {{seat: number, box: import("./types").Box, input: HTMLInputElement}} Cell */

/** @type {Record<import("./types").Box, (name: string) => string>} */
const ASKS = {
  played: (name) => gettext("%(name)s: cards played", { name }),
  left: (name) => gettext("%(name)s: nertz cards left", { name }),
  kings: (name) => gettext("%(name)s: kings played", { name }),
};
/** The boxes' own, shorter names. @type {typeof ASKS} */
const LABELS = {
  played: (name) => gettext("%(name)s: played", { name }),
  left: (name) => gettext("%(name)s: left", { name }),
  kings: (name) => gettext("%(name)s: kings", { name }),
};
/** @type {Record<string, string>} */
const KEYBOARD = { Backspace: "erase", Delete: "erase", "-": "out", Enter: "next", " ": "next" };

const dialog = /** @type {HTMLDialogElement} */ (part("entry"));
const caller = /** @type {HTMLSelectElement} */ (part("caller"));
const rows = /** @type {HTMLTableSectionElement} */ (dialog.querySelector("tbody"));
const saveKey = /** @type {HTMLElement} */ (dialog.querySelector("[data-key=save]"));

/** @type {{number: number, round: Typed, state: State, save: (round: Typed) => void}} */
let entry;
/** @type {Cell[]} */
let cells = [];
/** @type {Cell} */
let current;
/** Whether the next digit starts the box afresh. */
let isFresh = true;
/** Whether the last digit moved on by itself, so that a Next out of habit must not skip a box. */
let hasMovedOn = false;

/** @param {string} name */
const calledBy = (name) => gettext("Caller: %(name)s", { name });

/** @param {typeof entry} opened */
export function openEntry(opened) {
  const { names, rules, asksCaller } = opened.state;
  entry = { ...opened, round: fitted(opened.round, names.length) };
  /** @type {HTMLElement} */ (dialog.querySelector("h2")).textContent = gettext("Round %(round)s", { round: entry.number });
  part("kings").hidden = !rules.king_bonus;
  caller.hidden = !asksCaller;
  const choices = names.map((name, seat) => new Option(calledBy(name), String(seat)));
  caller.replaceChildren(new Option("", ""), ...choices, new Option(gettext("Nobody called"), "nobody"));
  caller.value = entry.round.caller;
  cells = [];
  rows.replaceChildren();
  names.forEach(addRow);
  if (!dialog.open) dialog.showModal();
  goTo(firstEmpty() ?? cells[0]);
}

export const closeEntry = () => dialog.close();

/** @param {Refusal} refusal */
export function showRefusal({ message, round, seat, box }) {
  const cell = round === entry.number ? cells.find((one) => one.seat === seat && one.box === box) : undefined;
  if (cell) goTo(cell);
  cell?.input.setAttribute("aria-invalid", "true");
  prompt(message, true);
}

/** @param {string} name @param {number} seat */
function addRow(name, seat) {
  const row = rows.insertRow();
  row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: name }));
  for (const box of BOXES.filter((one) => one !== "kings" || entry.state.rules.king_bonus)) {
    // Read-only keeps a phone's own keyboard away.
    const input = Object.assign(document.createElement("input"), { readOnly: true });
    const cell = { seat, box, input };
    input.setAttribute("aria-label", LABELS[box](name));
    input.addEventListener("focus", () => cell === current || goTo(cell));
    input.addEventListener("click", () => goTo(cell));
    row.insertCell().append(input);
    cells.push(cell);
  }
  row.insertCell();
}

/** @param {Cell} cell */
const textOf = ({ seat, box }) => entry.round[box][seat];
/** Kings may be left empty, for none. */
const firstEmpty = () => cells.find((cell) => cell.box !== "kings" && !textOf(cell));

/** @param {Cell} cell */
function goTo(cell) {
  [current, isFresh, hasMovedOn] = [cell, true, false];
  cell.input.focus({ preventScroll: true });
  draw();
  cell.input.scrollIntoView({ block: "nearest" });
}

/** @param {string} text @param {boolean} isProblem */
function prompt(text, isProblem = false) {
  part("prompt").textContent = text;
  part("prompt").classList.toggle("bad", isProblem);
}

function draw() {
  const { round, state } = entry;
  for (const cell of cells) {
    cell.input.value = textOf(cell).replace(SAT_OUT, "–");
    cell.input.classList.toggle("current", cell === current);
    cell.input.removeAttribute("aria-invalid");
  }
  for (const [seat, row] of [...rows.rows].entries()) {
    const points = pointsOf(round, seat, state.rules);
    row.cells[row.cells.length - 1].textContent = points === null ? "" : withMinus(points);
    row.classList.toggle("current", seat === current.seat);
  }
  const emptied = callerOf({ ...round, caller: "" });
  caller.options[0].text = emptied === undefined ? gettext("Who called?") : calledBy(state.names[emptied]);
  prompt(ASKS[current.box](`\u2068${state.names[current.seat]}\u2069`));
}

/** Changes the current box. A player sits out with all their boxes, or with none. @param {string} text */
function write(text) {
  const { round, number } = entry;
  if (text === SAT_OUT || textOf(current) === SAT_OUT) for (const box of BOXES) round[box][current.seat] = text === SAT_OUT ? text : "";
  round[current.box][current.seat] = text;
  drafts.put(number, round);
  draw();
}

/** @param {(cell: Cell) => boolean} fits */
function moveOn(fits = (cell) => textOf(cell) !== SAT_OUT) {
  const next = cells.slice(cells.indexOf(current) + 1).find(fits) ?? firstEmpty();
  if (next) goTo(next);
  else prompt(gettext("That’s everybody. Press Save."));
  isFresh = true;
  hasMovedOn = Boolean(next);
  return next;
}

/** Moves on after a 0 or two digits. After one digit it waits, or a slip such as 60 would fill two boxes. @param {string} digit */
function type(digit) {
  const { nertz_size: size, handicap } = entry.state.rules;
  const most = { played: 52, left: handicap ? 20 : size, kings: 4 }[current.box];
  const number = Number((isFresh ? "" : textOf(current)) + digit);
  [isFresh, hasMovedOn] = [false, false];
  write(String(number));
  if (number > most) {
    // The server refuses it too, with the exact limit, but a phone with no signal would hear that too late.
    const reasons = {
      played: gettext("A deck has 52 cards."),
      left: gettext("A nertz pile has at most %(most)s cards.", { most }),
      kings: gettext("A deck has 4 kings."),
    };
    showRefusal({ code: "", message: reasons[current.box], round: entry.number, ...current });
  } else if (number === 0 || number > 9) moveOn();
}

function erase() {
  if (!textOf(current) || hasMovedOn) goTo(cells[Math.max(0, cells.indexOf(current) - 1)]);
  write(textOf(current).slice(0, -1));
  isFresh = false;
}

function next() {
  if (hasMovedOn) hasMovedOn = false;
  else if (moveOn()) hasMovedOn = false;
  else saveKey.focus();
}

function sitOut() {
  const { seat } = current;
  const isOut = textOf(current) === SAT_OUT;
  write(isOut ? "" : SAT_OUT);
  if (!isOut) moveOn((cell) => cell.seat > seat);
}

function save() {
  const { round, number, state } = entry;
  const empty = firstEmpty();
  if (empty) return showRefusal({ code: "", message: gettext("This box needs a number."), round: number, ...empty });
  entry.save({ ...round, kings: round.kings.map((kings) => kings || (state.rules.king_bonus ? "0" : "")) });
}

/** @param {string} key */
function press(key) {
  /** @type {Record<string, () => void>} */
  const actions = { erase, next, save, out: sitOut, close: closeEntry };
  if (key in actions) actions[key]();
  else type(key);
}

dialog.addEventListener("click", ({ target }) => {
  const key = target instanceof HTMLElement && target.dataset.key;
  if (key) press(key);
});

dialog.addEventListener("keydown", (event) => {
  const key = /^\d$/.test(event.key) ? event.key : event.target instanceof HTMLInputElement && KEYBOARD[event.key];
  if (!key || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  press(key);
});

caller.addEventListener("change", () => {
  entry.round.caller = caller.value;
  write(textOf(current));
});
