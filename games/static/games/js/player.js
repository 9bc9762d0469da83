// What the player can do with their cards, whether by finger, mouse or key.

import { gettext } from "../../site/words.js";
import { toast } from "./commentary.js";
import { after, destination, freeCards, lift } from "./rules.js";

/** After a card with nowhere to go, so that mashing is slower than looking. */
const MISS_MS = 500;
/** A card that comes this soon after its twin has lost a race, and is no miss. */
const RACE_MS = 1000;
/** A hand that was already on its way when the partner moved lands within this time. */
const SPOILED_MS = 700;

/** The pile from which the card can be picked up. @param {Hand | undefined} hand @param {Card} card */
const pileOf = (hand, card) => hand && ["nertz", "waste", ...hand.work.map((_, index) => `w${index}`)].find((pile) => freeCards(hand, pile).includes(card));

export class Player {
  #slowedUntil = 0;
  /** When each card last landed from another deck. @type {Map<Card, number>} */
  #landings = new Map();
  /** How the cards lay before each of the partner's latest moves. @type {{position: Position, at: number}[]} */
  #beforePartner = [];

  /** @param {Store} store @param {Board} board @param {() => void} onMiss */
  constructor(store, board, onMiss) {
    this.store = store;
    this.board = board;
    this.onMiss = onMiss;
    let shown = store.position;
    store.subscribe((change) => {
      if (change.type === "move" && change.card && change.to === "f" && change.seat !== store.seat) {
        this.#landings.set(change.card, performance.now());
      }
      const { card } = board.grip;
      const { position } = store;
      if (card && !(position && lift(position.hand, card))) board.hold(null);
      if (change.type === "move" && change.seat === store.seat && !store.isOwn(change) && shown) {
        this.#beforePartner = [...this.#justBefore, { position: shown, at: performance.now() }];
        if (card && change.card && lift(change.hand, change.card)?.run.includes(card)) board.hold(null);
      }
      shown = position;
    });
  }

  get #justBefore() {
    return this.#beforePartner.filter(({ at }) => performance.now() - at < SPOILED_MS);
  }

  /** Whether the partner has just taken the card's place, or put it where the player aimed at another. @param {Card} card @param {string} to */
  #isSpoiled(card, to) {
    const rules = this.#rules;
    return this.#justBefore.some(({ position }) => {
      const then = pileOf(position.hand, card);
      const moved = !then || then !== pileOf(this.store.position?.hand, card);
      return moved || destination(position, card, rules) || after(position, { type: "play", card, to }, rules, 0);
    });
  }

  get selected() {
    return this.board.grip.how === "selected" ? this.board.grip.card : null;
  }

  get #rules() {
    return /** @type {Table} */ (this.store.table).rules;
  }

  get #slowed() {
    return performance.now() < this.#slowedUntil;
  }

  /** The work piles that have a card to build on. */
  get #builtPiles() {
    return this.store.position?.hand.work.flatMap((cards, index) => (cards.length ? [`w${index}`] : [])) ?? [];
  }

  /** @param {string} pile */
  cardsOf(pile) {
    const { position } = this.store;
    return position ? freeCards(position.hand, pile) : [];
  }

  /** @param {Card} card @param {string} to */
  fits(card, to, rules = this.#rules) {
    const { position } = this.store;
    return Boolean(position && after(position, { type: "play", card, to }, rules, 0));
  }

  /** Names the house rule, if only that keeps the card off these piles. @param {Card} card @param {string[]} piles */
  explain(card, piles) {
    const fitsBy = (/** @type {Partial<Rules>} */ relaxed) => piles.some((to) => this.fits(card, to, { ...this.#rules, ...relaxed }));
    if (fitsBy({})) return;
    if (fitsBy({ move_runs: true })) toast(gettext("House rule: only the top card of a work pile can move."));
    else if (fitsBy({ move_runs: true, fill: "any" })) toast(gettext("House rule: only your nertz card can fill an empty work pile."));
  }

  flip() {
    const hand = this.store.position?.hand;
    if (hand?.stock || hand?.waste.length) this.store.send({ type: "flip" });
  }

  /** Plays a pile as its key does, or calls Nertz on the empty nertz pile. @param {string} pile */
  playPile(pile) {
    const { position } = this.store;
    if (pile === "stock") return this.flip();
    if (pile === "nertz" && position?.hand.nertz === 0) {
      // A tap that was meant for the last card, which the partner has just played, is no call.
      if (!this.#justBefore.some((before) => before.position.hand.nertz)) this.store.send({ type: "call" });
      return;
    }
    const cards = this.cardsOf(pile);
    const top = cards.at(-1);
    if (!position || !top || this.#slowed) return;
    if (pile === "nertz" || pile === "waste") return this.tap(top);
    if (this.drop(top, "f", undefined, false)) return;
    if (cards.some((card) => this.#builtPiles.some((to) => this.drop(card, to)))) return;
    for (const card of cards) this.explain(card, this.#builtPiles);
    this.#attempt(top, "f");
  }

  /** @param {Card} card */
  tap(card) {
    const { position } = this.store;
    if (!position || !lift(position.hand, card)) return;
    const to = destination(position, card, this.#rules);
    if (!to) this.explain(card, this.#builtPiles);
    this.#attempt(card, to ?? "f");
  }

  /** Puts the selected card down. @param {string} to @param {number} [pile] */
  place(to, pile) {
    const card = this.selected;
    if (!card || this.#slowed) return;
    this.explain(card, [to]);
    if (!this.cardsOf(to).includes(card)) this.#attempt(card, to, pile);
    this.board.hold(null);
  }

  /**
   * Sends a play that fits, or that has just lost a race: the server says by how much, and may call it a dead heat.
   * @param {Card} card @param {string} to @param {number} [pile]
   */
  drop(card, to, pile, evenIfLost = true) {
    const { position } = this.store;
    const alone = position && lift(position.hand, card)?.run.length === 1;
    const raced = evenIfLost && to === "f" && alone && performance.now() - (this.#landings.get(card) ?? -Infinity) < RACE_MS;
    if (!raced && !this.fits(card, to)) return false;
    this.board.grip.card = null;
    this.store.send({ type: "play", card, to, pile });
    return true;
  }

  /** @param {Card} card @param {string} to @param {number} [pile] */
  #attempt(card, to, pile) {
    if (this.#slowed || this.drop(card, to, pile) || this.#isSpoiled(card, to)) return;
    this.#slowedUntil = performance.now() + MISS_MS;
    this.board.refuse(card, MISS_MS);
    this.onMiss();
  }
}
