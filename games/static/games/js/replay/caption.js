// An event in words.

import { gettext } from "../../../site/words.js";
import { cardName } from "../card_names.js";

/** @param {import("./timeline.js").Happening | undefined} event @param {Seat[]} seats */
export function caption(event, seats) {
  if (!event) return gettext("Go!");
  if (event.type === "update") {
    if (event.cause === "rotated") return gettext("Everybody is stuck, so the stocks rotate.");
    const caller = event.table.results.at(-1)?.caller ?? null;
    if (caller === null) return gettext("The round has stalled.");
    const { name, pair } = seats[caller];
    return pair ? gettext("%(name)s call Nertz!", { name }) : gettext("%(name)s calls Nertz!", { name });
  }
  const { name } = seats[event.seat].pair?.[event.by ?? 0] ?? seats[event.seat];
  if (event.type === "lost") {
    const race = { name, card: cardName(event.card), winner: seats[event.winner].name, ms: event.by_ms };
    return gettext("%(name)s loses the %(card)s to %(winner)s, by %(ms)s ms.", race);
  }
  if (!event.card) {
    return event.hand.waste.length ? gettext("%(name)s flips.", { name }) : gettext("%(name)s turns the waste over.", { name });
  }
  const play = { name, card: cardName(event.card) };
  if (event.to !== "f") return gettext("%(name)s plays the %(card)s to a work pile.", play);
  if (event.pile === undefined) return gettext("%(name)s plays the %(card)s in a close race, and it counts.", play);
  return gettext("%(name)s plays the %(card)s to a foundation.", play);
}
