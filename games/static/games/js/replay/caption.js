// An event in words.

import { cardName } from "../rules.js";

/** @param {import("./timeline.js").Happening | undefined} event @param {Seat[]} seats */
export function caption(event, seats) {
  if (!event) return "Go!";
  if (event.type === "update") {
    if (event.cause === "rotated") return "Everybody is stuck, so the stocks rotate.";
    const caller = event.table.results.at(-1)?.caller ?? null;
    if (caller === null) return "The round has stalled.";
    return seats[caller].pair ? `${seats[caller].name} call Nertz!` : `${seats[caller].name} calls Nertz!`;
  }
  const { name } = seats[event.seat].pair?.[event.by ?? 0] ?? seats[event.seat];
  if (event.type === "lost") return `${name} loses the ${cardName(event.card)} to ${seats[event.winner].name}, by ${event.by_ms} ms.`;
  if (!event.card) return event.hand.waste.length ? `${name} flips.` : `${name} turns the waste over.`;
  const where = event.to !== "f" ? "to a work pile" : event.pile === undefined ? "in a dead heat" : "to a foundation";
  return `${name} plays the ${cardName(event.card)} ${where}.`;
}
