// The player's line to the server: how slow it is, and holding moves back where the table evens that out.

import { gettext } from "../../site/words.js";
import { part, setText } from "./dom.js";

const SLOW_MS = 150;
/** A shorter hold is not worth explaining. */
const NOTICED_MS = 40;
const MOVES_TIMED = 10;
const MOVES = ["flip", "play", "call"];

/** Makes each move take at least the table's `even_ms` there and back. @param {Store} store a connected one */
export function evenOut(store) {
  const { transmit } = store;
  let timedByServer = Infinity;
  /** Of the latest moves, so that a line cannot seem slow without being so. @type {number[]} */
  let roundTrips = [];
  /** When each unanswered move left. @type {Map<number | null, number>} */
  const leftAt = new Map();
  /** @type {{frame: Frame, due: number}[]} */
  const held = [];

  const holdMs = () => (store.confirmed?.even_ms ?? 0) - Math.min(timedByServer, ...roundTrips);

  function release() {
    while (held.length && held[0].due <= performance.now()) {
      const [{ frame }] = held.splice(0, 1);
      leftAt.set(frame.n ?? 0, performance.now());
      transmit(frame);
    }
    if (held.length) setTimeout(release, Math.ceil(held[0].due - performance.now()));
  }

  store.transmit = (frame) => {
    if (!MOVES.includes(frame.type)) return transmit(frame);
    if (held.push({ frame, due: performance.now() + holdMs() }) === 1) release();
  };

  store.subscribe((change) => {
    if (change.type === "refused" || (change.type === "move" && store.isOwn(change))) {
      const left = leftAt.get(change.n);
      if (left) roundTrips = [...roundTrips, performance.now() - left].slice(-MOVES_TIMED);
      leftAt.delete(change.n);
    } else if (change.type === "beat") {
      timedByServer = change.round_trip_ms ?? timedByServer;
      const slow = (change.round_trip_ms ?? 0) >= SLOW_MS && gettext("Slow connection: %(ms)s ms", { ms: Math.round(timedByServer / 10) * 10 });
      const evened = holdMs() >= NOTICED_MS && gettext("Evened out for a distant player");
      setText(part("line"), (store.inControl && (slow || evened)) || "");
    } else if (!store.inControl) setText(part("line"), "");
  });
}
