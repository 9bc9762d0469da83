// A round as it is typed. Its points here are only a preview, for while there is no answer from the server.

/** @typedef {import("./types").Typed} Typed */
/** @typedef {import("./types").Rules} Rules */
/** @typedef {import("./types").Box} Box */

export const SAT_OUT = "-";
/** @type {Box[]} */
export const BOXES = ["played", "left", "kings"];

/** @param {number} seats @returns {Typed} */
export function emptyRound(seats) {
  const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
  return { key, caller: "", played: Array(seats).fill(""), left: Array(seats).fill(""), kings: Array(seats).fill("") };
}

/** A copy with a place for each seat, since players may have been added. @param {Typed} round @param {number} seats @returns {Typed} */
export function fitted(round, seats) {
  /** @param {Box} box */
  const column = (box) => Array.from({ length: seats }, (_, seat) => round[box][seat] ?? "");
  return { key: round.key, caller: round.caller, played: column("played"), left: column("left"), kings: column("kings") };
}

/** @param {Typed} round */
export function callerOf({ caller, left }) {
  const emptied = left.flatMap((cards, seat) => (cards === "0" ? [seat] : []));
  return caller ? emptied.find((seat) => String(seat) === caller) : emptied.length === 1 ? emptied[0] : undefined;
}

/** Null until both numbers are there. @param {Typed} round @param {number} seat @param {Rules} rules */
export function pointsOf(round, seat, rules) {
  const [played, left, kings] = BOXES.map((box) => parseInt(round[box][seat]));
  const bonus = (callerOf(round) === seat ? rules.call_bonus : 0) + (kings || 0) * rules.king_bonus;
  return Number.isNaN(played + left) ? null : played - rules.penalty * left + bonus;
}

/** @param {number} number */
export const withMinus = (number) => String(number).replace("-", "−");
