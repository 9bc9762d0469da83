// What the scores panel says above the sums. Who won is the server's verdict, and is never worked out here.

import { asPlayed } from "./seats.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  abandoned: "Everybody left, so this table has closed.",
  unconfirmed: "Not everybody was ready in time, so the match is off.",
  expired: "This table ran out of time, and has closed.",
  closed: "A moderator closed this table.",
  conflict: "One of its players removed another, so the match is void.",
  interrupted: "A server fault ended this match. The finished rounds are kept.",
  unplayed: "Not enough people made a move, so no rating changes.",
};

/** A title and a line under it. @param {Table} table @param {number | null} me @returns {[string, string]} */
export function headline(table, me) {
  const { verdict, winner, ending, rules, seats, results } = table;
  if (!ending) {
    const tied = !table.fixed_rounds && (results.length >= rules.max_rounds || seats.some((seat) => seat.total >= rules.target));
    return [results.at(-1)?.caller === null ? "Stalled" : "Nertz!", lastRound(table, me) + (tied ? " The lead is shared, so play goes on." : "")];
  }
  if (verdict?.void) return ["Match void", ENDINGS[verdict.void]];
  if (verdict && winner !== null) return won(table, verdict, winner, me);
  const decliner = ending === "unconfirmed" && seats.find((seat) => seat.left);
  if (decliner) return ["Match off", `${decliner.name} declined the match.`];
  if (ending !== "played") return ["Table closed", ENDINGS[ending]];
  return [verdict?.people.some(({ result }) => result === "tied") ? "A tie!" : "Match over", lastRound(table, me)];
}

/** @param {Table} table @param {Verdict} verdict @param {number} winner @param {number | null} me @returns {[string, string]} */
function won(table, verdict, winner, me) {
  const { name, total, pair } = table.seats[winner];
  const people = verdict.people.filter(({ seat }) => seat === winner);
  if (people.length && people.every(({ result }) => result === "partial")) {
    return ["Match over", `${name} has the best seat, but a win takes half of the rounds.`];
  }
  const title = pair ? `${name} win!` : winner === me ? "You win!" : `${name} wins!`;
  if (table.ending !== "played") return [title, "Everybody else left."];
  const ahead = [...table.seats.keys()].filter((seat) => table.seats[seat].total > total);
  if (!ahead.length) return [title, lastRound(table, me)];
  const onlyBots = ahead.every((seat) => verdict.places[seat] === null);
  return [title, onlyBots ? "Bots set the pace here, and take no place." : "Whoever left is placed behind those who stayed."];
}

/** @param {Table} table @param {number | null} me */
function lastRound({ results, seats }, me) {
  const caller = results.at(-1)?.caller ?? null;
  if (caller === null) return `Round ${results.length} stalled, and is scored as it stood.`;
  return caller === me && !seats[caller].pair ? `You called Nertz in round ${results.length}.` : `${asPlayed(seats[caller]).name} called Nertz in round ${results.length}.`;
}
