// What the scores panel says above the sums. Who won is the server's verdict, and is never worked out here.

import { gettext } from "../../site/words.js";
import { asPlayed } from "./seats.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  abandoned: gettext("Everybody left, so this table has closed."),
  unconfirmed: gettext("Not everybody was ready in time, so the match is off."),
  expired: gettext("This table ran out of time, and has closed."),
  closed: gettext("A moderator closed this table."),
  conflict: gettext("One of its players removed another, so the match is void."),
  interrupted: gettext("A server problem ended this match. The finished rounds are kept."),
  unplayed: gettext("Not enough people made a move."),
};

/** A title and a line under it. @param {Table} table @param {number | null} me @returns {[string, string]} */
export function headline(table, me) {
  const { verdict, winner, ending, rules, seats, results } = table;
  if (!ending) {
    const tied = !table.fixed_rounds && (results.length >= rules.max_rounds || seats.some((seat) => seat.total >= rules.target));
    const title = results.at(-1)?.caller === null ? gettext("Stalled") : gettext("Nertz!");
    return [title, tied ? `${lastRound(table, me)} ${gettext("The lead is shared, so play goes on.")}` : lastRound(table, me)];
  }
  if (verdict?.void) return [gettext("Match void"), ENDINGS[verdict.void]];
  if (verdict && winner !== null) return won(table, verdict, winner, me);
  const decliner = ending === "unconfirmed" && seats.find((seat) => seat.left);
  if (decliner) return [gettext("Match off"), gettext("%(name)s declined the match.", { name: decliner.name })];
  if (ending !== "played") return [gettext("Table closed"), ENDINGS[ending]];
  return [verdict?.people.some(({ result }) => result === "tied") ? gettext("A tie!") : gettext("Match over"), lastRound(table, me)];
}

/** @param {Table} table @param {Verdict} verdict @param {number} winner @param {number | null} me @returns {[string, string]} */
function won(table, verdict, winner, me) {
  const { name, total, pair } = table.seats[winner];
  const people = verdict.people.filter(({ seat }) => seat === winner);
  if (people.length && people.every(({ result }) => result === "partial")) {
    return [gettext("Match over"), gettext("%(name)s has the best seat, but a win takes half of the rounds.", { name })];
  }
  const title = pair ? gettext("%(names)s win!", { names: name }) : winner === me ? gettext("You win!") : gettext("%(name)s wins!", { name });
  if (table.ending !== "played") return [title, gettext("Everybody else left.")];
  const ahead = [...table.seats.keys()].filter((seat) => table.seats[seat].total > total);
  if (!ahead.length) return [title, lastRound(table, me)];
  const onlyBots = ahead.every((seat) => verdict.places[seat] === null);
  return [title, onlyBots ? gettext("Bots set the pace here, and take no place.") : gettext("Whoever left is placed behind those who stayed.")];
}

/** @param {Table} table @param {number | null} me */
function lastRound({ results, seats }, me) {
  const caller = results.at(-1)?.caller ?? null;
  const round = results.length;
  if (caller === null) return gettext("Round %(round)s stalled, and is scored as it stood.", { round });
  const { name, pair } = asPlayed(seats[caller]);
  if (pair) return gettext("%(names)s called Nertz in round %(round)s.", { names: name, round });
  return caller === me ? gettext("You called Nertz in round %(round)s.", { round }) : gettext("%(name)s called Nertz in round %(round)s.", { name, round });
}
