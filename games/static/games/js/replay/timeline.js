// A round's public events, and how far into them a store has been taken.

import { Store } from "../store.js";

/** @typedef {Extract<ServerEvent, {type: "snapshot"}>} Snapshot */
/** @typedef {Extract<ServerEvent, {type: "update" | "move" | "lost"}>} Happening */

const timeOf = (/** @type {Happening} */ event) => (event.type === "update" ? event.table.t : event.t);

export class Timeline {
  /** Milliseconds since "Go". */
  t = 0;
  /** How many events have happened. */
  count = 0;

  /** @param {Store} store @param {Snapshot} snapshot @param {Happening[]} events */
  constructor(store, snapshot, events) {
    this.store = store;
    this.snapshot = snapshot;
    this.events = events;
    this.times = events.map(timeOf);
    this.end = this.times.at(-1) ?? 0;
    store.receive(snapshot);
  }

  get finished() {
    return this.count === this.events.length;
  }

  /** Plays on to this time, with the cards moving. @param {number} t */
  advance(t) {
    while (!this.finished && this.times[this.count] <= t) this.store.receive(this.events[this.count++]);
    this.t = Math.min(t, this.end);
  }

  /** Jumps to this time. @param {number} t */
  seek(t) {
    const later = this.times.findIndex((time) => time > t);
    this.#jump(later < 0 ? this.events.length : later);
    this.t = Math.min(t, this.end);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    if (direction < 0) this.#jump(Math.max(this.count - 1, 0));
    else if (!this.finished) this.store.receive(this.events[this.count++]);
    this.t = this.times[this.count - 1] ?? 0;
  }

  /** Folds the events in a store that nothing draws, so that the table is drawn once. @param {number} count */
  #jump(count) {
    const unseen = new Store();
    for (const event of [this.snapshot, ...this.events.slice(0, count)]) unseen.receive(event);
    this.count = count;
    this.store.receive({ ...this.snapshot, table: unseen.confirmed ?? this.snapshot.table });
  }
}
