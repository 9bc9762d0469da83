// The table as the server has confirmed it, with the player's own unanswered moves on top. It knows no socket.

import { withBotsNamed } from "./bots.js";
import { after } from "./rules.js";

/** The one or two people who play a seat, if any do. @param {Seat} seat @returns {(Seat | Partner)[]} */
export const peopleAt = (seat) => seat.pair ?? (seat.user === null ? [] : [seat]);

export class Store {
  /** @type {Table | null} */
  confirmed = null;
  /** What is on the screen. @type {Table | null} */
  table = null;
  /** @type {(Move & {n: number})[]} */
  pending = [];
  /** @type {number | null} */
  user = null;
  connection = "";
  online = true;
  closeCode = 0;
  botsPaused = false;
  /** The seat from which somebody without one sees the table. */
  watched = 0;
  /** When the wait and the jam's warning end, by performance.now(). */
  waitEnds = 0;
  warningEnds = 0;
  /** A coach may hold a command back. @type {(command: Command) => boolean} */
  permits = () => true;
  /** @type {((change: Change) => void)[]} */
  #listeners = [];
  #sent = 0;

  /** @param {(frame: Frame) => void} [transmit] */
  constructor(transmit = () => {}) {
    this.transmit = transmit;
  }

  /** The player's own seat, or null for a watcher. */
  get seat() {
    const index = this.confirmed?.seats.findIndex((seat) => peopleAt(seat).some(({ user }) => user === this.user)) ?? -1;
    return index < 0 ? null : index;
  }

  /** The player's seat. At a pair's, its name, connection and readiness are the player's own. */
  get me() {
    const seat = this.confirmed?.seats[this.seat ?? -1];
    return seat?.pair ? { ...seat, ...seat.pair.find(({ user }) => user === this.user) } : seat;
  }

  get partner() {
    return this.me?.pair?.find(({ user }) => user !== this.user);
  }

  /** Whether the player made this move, and not their partner or another seat. @param {{seat: number, by?: number}} move */
  isOwn({ seat, by = 0 }) {
    return seat === this.seat && (!this.partner || this.me?.pair?.[by].user === this.user);
  }

  /** The seat that is nearest on the screen, which is always one with cards. */
  get viewpoint() {
    const absent = this.confirmed?.absent ?? [];
    const choices = [this.seat ?? this.watched, this.watched, ...(this.confirmed?.seats.keys() ?? [])];
    return choices.find((seat) => !absent.includes(seat)) ?? 0;
  }

  /** False for a watcher, and for a player who sits this round out or has yet to be dealt in. */
  get hasCards() {
    return this.seat === this.viewpoint;
  }

  get inControl() {
    return this.online && this.me?.connection === this.connection;
  }

  /** The player's cards and the foundations, while they may move. @returns {Position | null} */
  get position() {
    const { table } = this;
    return table?.phase === "playing" && this.inControl && this.hasCards ? { hand: table.hands[this.viewpoint], foundations: table.foundations } : null;
  }

  /** @param {(change: Change) => void} listener */
  subscribe(listener) {
    this.#listeners.push(listener);
  }

  /** @param {ServerEvent} event */
  receive(event) {
    if (event.type === "snapshot") {
      this.user = event.user;
      this.connection = event.connection;
      this.online = true;
      this.pending = [];
    }
    if (event.type === "snapshot" || event.type === "update") {
      this.confirmed = withBotsNamed(event.table);
      this.waitEnds = performance.now() + (event.table.wait_ms ?? 0);
      this.warningEnds = performance.now() + (event.table.jam?.warning_ms ?? 0);
    } else if (event.type === "move" && this.confirmed) {
      const { hands, stocks, foundations, jam } = this.confirmed;
      const turnedOver = event.hand.stock > hands[event.seat].stock;
      const landing = event.pile === undefined ? {} : { [event.pile]: { top: event.card, seat: event.seat } };
      this.confirmed = {
        ...this.confirmed,
        t: event.t,
        hands: Object.assign([...hands], { [event.seat]: event.hand }),
        stocks: turnedOver ? Object.assign([...stocks], { [event.seat]: [...hands[event.seat].waste].reverse() }) : stocks,
        foundations: Object.assign([...foundations], landing),
        jam: event.jam ?? jam,
      };
      if (this.isOwn(event)) this.#answered(event.n);
    } else if (event.type === "refused") this.#answered(event.n);
    else if (event.type === "beat") this.botsPaused = Boolean(event.bots_paused);
    this.#publish(event);
  }

  /** @param {Command} command */
  send(command) {
    if (!this.online || !this.confirmed || !this.permits(command)) return;
    const n = ++this.#sent;
    this.transmit({ ...command, n, round: this.confirmed.round });
    if (command.type === "flip" || command.type === "play") this.pending.push({ ...command, n });
    this.#publish(command);
  }

  disconnected(code = 0) {
    this.online = false;
    this.closeCode = code;
    this.#publish({ type: "view" });
  }

  /** @param {number} seat */
  watch(seat) {
    this.watched = seat;
    this.#publish({ type: "view" });
  }

  /** @param {number | null} n */
  #answered(n) {
    this.pending = this.pending.filter((move) => move.n !== n);
  }

  /** @param {Change} change */
  #publish(change) {
    if (this.confirmed?.phase !== "playing" || !this.inControl) this.pending = [];
    this.table = this.confirmed && this.#predicted(this.confirmed);
    for (const listener of this.#listeners) listener(change);
  }

  /** A pending move that no longer fits is passed over, so its card goes back before the refusal comes. @param {Table} table */
  #predicted(table) {
    if (!this.pending.length) return table;
    const seat = this.viewpoint;
    /** @type {Position} */
    let position = { hand: { ...table.hands[seat], faces: table.stocks[seat] }, foundations: table.foundations };
    for (const move of this.pending) position = after(position, move, table.rules, seat) ?? position;
    return { ...table, hands: Object.assign([...table.hands], { [seat]: position.hand }), foundations: position.foundations };
  }
}
