// Tap, hold and drag. A press is matched against the layout and the state, never against a card in flight.

import { TALL } from "./arrangements.js";
import { distance, runStep } from "./layout.js";
import { foundationPlaces } from "./scene.js";

const DRAG_PX = 6;
const HOLD_MS = 350;
/** A hurried tap slides a little. One that ends this near and this soon is still a tap. */
const SLIP_PX = 20;
const SLIP_MS = 200;

/** @param {Player} player */
export function listenToPointers(player) {
  const { board, store } = player;
  const { element } = board;
  /**
   * The finger that has a card. Others may flip meanwhile.
   * @type {{id: number, card: Card, pile: string, x: number, y: number, at: number, timer: number} | null}
   */
  let press = null;

  /** @param {PointerEvent} event */
  function point(event) {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** The nearest own pile within reach; the stock also has all the room below it. @param {SeatLayout} own @param {number} x @param {number} y */
  function pileAt({ piles, card }, x, y) {
    const away = (/** @type {string} */ pile) => distance(pile === "stock" ? { ...piles.stock, h: Infinity } : piles[pile], x, y);
    return Object.keys(piles).sort((a, b) => away(a) - away(b)).find((pile) => away(pile) < card / 8);
  }

  /** @param {Layout} layout @param {number} x @param {number} y */
  function aimedAt(layout, x, y) {
    const index = foundationPlaces(store.position?.foundations ?? [], layout).findIndex((place) => !distance(place, x, y));
    return index < 0 ? undefined : index;
  }

  element.addEventListener("pointerdown", (event) => {
    const { layout } = board;
    if (!layout || !store.position || event.button) return;
    const [own] = layout.seats;
    const [x, y] = point(event);
    const pile = pileAt(own, x, y);
    if (pile === "stock") return player.flip();
    if (player.selected) {
      if (pile && /^w\d/.test(pile)) return player.place(pile);
      return !pile && !distance(layout.middle, x, y) ? player.place("f", aimedAt(layout, x, y)) : board.hold(null);
    }
    if (!pile) return;
    const cards = player.cardsOf(pile);
    const depth = Math.floor((y - own.piles[pile].y) / runStep(own, cards.length));
    const card = cards[Math.max(0, Math.min(depth, cards.length - 1))];
    if (!card) return player.playPile(pile);
    if (press && press.id !== event.pointerId) {
      // Two thumbs drumming overlap: the second settles the first as a tap, unless that one is dragging.
      if (board.grip.card && board.grip.how === "dragged") return player.tap(card);
      clearTimeout(press.timer);
      player.tap(press.card);
    }
    const timer = setTimeout(() => board.grip.card === card && board.hold(card, "selected"), HOLD_MS);
    press = { id: event.pointerId, card, pile, x, y, at: event.timeStamp, timer };
    board.hold(card);
  });

  addEventListener("pointermove", (event) => {
    if (press?.id !== event.pointerId || board.grip.card !== press.card) return;
    const [x, y] = point(event);
    if (board.grip.how !== "dragged" && Math.hypot(x - press.x, y - press.y) < DRAG_PX) return;
    clearTimeout(press.timer);
    board.hold(press.card, "dragged", x - press.x, y - press.y);
  });

  /** @param {PointerEvent} event */
  function release(event) {
    if (press?.id !== event.pointerId) return;
    const { card, pile, at, timer } = press;
    const { how, dx, dy } = board.grip;
    const brief = event.timeStamp - at < (how === "dragged" ? SLIP_MS : HOLD_MS);
    clearTimeout(timer);
    press = null;
    if (board.grip.card !== card || (how === "selected" && !brief)) return;
    if (event.type === "pointerup" && board.layout) {
      if (how !== "dragged" || (brief && Math.hypot(dx, dy) < SLIP_PX)) player.tap(card);
      else drop(board.layout, card, pile, point(event));
    }
    board.hold(null);
  }
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);

  /** The finger or the card may be over the target. @param {Layout} layout @param {Card} card @param {string} source @param {number[]} finger */
  function drop(layout, card, source, [x, y]) {
    const [own] = layout.seats;
    const home = own.piles[source];
    const centreX = home.x + own.card / 2 + board.grip.dx;
    const centreY = home.y + (own.card * TALL) / 2 + board.grip.dy;
    const under = pileAt(own, x, y);
    if (!under && Math.min(distance(layout.middle, x, y), distance(layout.middle, centreX, centreY)) < own.card / 3) {
      if (player.drop(card, "f", aimedAt(layout, x, y))) return;
    }
    if (under === source) return;
    const away = (/** @type {string} */ pile) => (pile === under ? -1 : distance(own.piles[pile], centreX, y));
    const near = Object.keys(own.piles).filter((pile) => /^w\d/.test(pile) && away(pile) < own.card / 2);
    if (!near.sort((a, b) => away(a) - away(b)).some((pile) => player.drop(card, pile))) player.explain(card, near);
  }

  // A screen reader presses a pile with a click that no pointer made.
  element.addEventListener("click", (event) => {
    const { pile, mine } = /** @type {HTMLElement} */ (event.target).dataset;
    if (pile && mine !== undefined && !event.detail && !(/** @type {PointerEvent} */ (event).pointerType)) player.playPile(pile);
  });
  // A click takes the keys back from the chat, and leaves no focus ring on the pile.
  /** @param {Event} event */
  function takeOver(event) {
    if (event.cancelable) event.preventDefault();
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
  }
  element.addEventListener("mousedown", takeOver);
  // Left to itself, iOS may take two fast taps for a zoom.
  element.addEventListener("touchend", (event) => store.position && takeOver(event));
  element.addEventListener("contextmenu", (event) => store.position && event.preventDefault());
}
