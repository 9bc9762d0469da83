// Tells the player what has just happened: by a toast, a sound, and words for a screen reader.

import { gettext } from "../../site/words.js";
import { cardName } from "./card_names.js";
import { make, part, setText } from "./dom.js";
import { UNSEEN, rank } from "./rules.js";

const TOAST_MS = 2600;
/** Refusals that the table itself does not explain. @type {Record<string, string>} */
const REFUSALS = {
  too_fast: gettext("Too many moves at once. That one didn’t count."),
  busy: gettext("The server is busy. That didn’t count."),
  removed: gettext("You were removed from this table."),
};
/** A major scale, so that a foundation rings higher as it grows. */
const SEMITONES = [0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19, 21];

/** @param {string} text */
export function toast(text, ms = TOAST_MS) {
  const line = make("p", "toast", text);
  part("toasts").replaceChildren(line);
  setTimeout(() => line.remove(), ms);
}

/** @param {Store} store @param {import("./sound.js").Sound} sound */
export function commentate(store, sound) {
  const announce = (/** @type {string} */ text) => setText(part("announcer"), text);
  let rounds = 0;
  let gone = "";
  let wasSeated = false;
  let nertzCard = /** @type {Card | null} */ (null);

  /** As soon as the screen shows it, which for a card seen before is at once. */
  function announceFlip() {
    const card = store.table?.hands[store.viewpoint].waste.at(-1);
    if (card !== UNSEEN) announce(card ? cardName(card) : gettext("Waste turned over"));
  }

  store.subscribe((change) => {
    const { confirmed: table, seat } = store;
    if (!table) return;
    const hand = table.hands[seat ?? -1];
    if (change.type === "flip") {
      sound.snap(3200, 0.35);
      announceFlip();
    } else if (change.type === "play") {
      sound.snap(1500, 0.6);
      if (change.to === "f") sound.tone(392 * 2 ** (SEMITONES[rank(change.card) - 1] / 12), 0.18);
    } else if (change.type === "move") {
      if (change.card?.[0] === "K" && change.pile !== undefined) sound.play("finished");
      else if (change.to === "f" && !store.isOwn(change)) sound.snap(900, 0.25);
      if (change.seat === seat) {
        if (change.to === "f" && change.pile === undefined) toast(gettext("A close race: both cards count."));
        if (hand.top !== nertzCard) announce(hand.top ? gettext("Nertz card: %(card)s, %(count)s left", { card: cardName(hand.top), count: hand.nertz }) : gettext("Call Nertz!"));
        else if (!change.card) announceFlip();
        else announce(gettext("Played the %(card)s", { card: cardName(change.card) }));
      }
    } else if (change.type === "lost" && change.seat === seat) {
      sound.play("lost");
      toast(gettext("%(name)s got there first, by %(ms)s ms.", { name: table.seats[change.winner].name, ms: change.by_ms }));
    } else if (change.type === "lost" && change.winner === seat && change.by_ms < 500) {
      toast(gettext("You beat %(name)s to it by %(ms)s ms.", { name: table.seats[change.seat].name, ms: change.by_ms }));
    } else if (change.type === "refused" && REFUSALS[change.reason]) toast(REFUSALS[change.reason]);
    else if (change.type === "news" && change.topic === "rewound") toast(gettext("A server problem lost the last few moves. Play on from here."), 6000);
    else if (change.type === "news" && change.topic === "corrected") location.reload();
    else if (change.type === "update") {
      if (table.results.length > rounds) sound.play(table.results.at(-1)?.caller === seat || table.winner === seat ? "nertz" : "over");
      else if (change.cause === "go") {
        sound.play("go");
        announce(hand?.top ? gettext("Go! Nertz card: %(card)s", { card: cardName(hand.top) }) : gettext("Go!"));
      } else if (change.cause === "warned") sound.play("warning");
      else if (change.cause === "round_limit_set" && table.phase !== "scores") toast(table.cut_short ? gettext("The host has made this round the last.") : gettext("The match goes on after this round."), 5000);
      else if (change.cause === "asked") {
        const ask = table.asks.at(-1);
        // On a phone, the waiting room's buttons for it are usually out of sight.
        const how = table.phase === "waiting" ? gettext("Answer under the list of seats.") : gettext("You can answer when the round ends.");
        if (ask?.of === store.user) toast(`${gettext("%(name)s wants to be your partner.", { name: ask.name })} ${how}`, 5000);
      } else if (change.cause === "rotated") toast(gettext("Every stock’s top card has gone to the bottom."));
      else if (change.cause === "removed" && wasSeated && seat === null) toast(REFUSALS.removed, 8000);
    }
    if (change.type === "update" || change.type === "snapshot") {
      // The server says what it means for this player that somebody is gone, or that a ranked round went by unplayed.
      const goneNow = `${table.seats.map((other) => other.user !== null && other.bot !== null)}`;
      const news = goneNow !== gone && (goneNow + gone).includes("true");
      if (seat !== null && (news || (table.must_confirm && table.results.length > rounds))) document.body.dispatchEvent(new Event("nertz:gone"));
      gone = goneNow;
    }
    rounds = table.results.length;
    wasSeated = seat !== null;
    nertzCard = hand?.top ?? null;
  });
}
