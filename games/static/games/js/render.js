// Brings the page into line with a scene. Each card has one element, and at most one flight.

import { put } from "./dom.js";

const FLIGHT_MS = 140;
/** A flight starts one frame in, so that the first frame already shows movement. */
const FLIGHT = { duration: FLIGHT_MS, delay: -16, easing: "cubic-bezier(.2,.7,.3,1)" };
const IN_FLIGHT = 100;

/** @typedef {{element: HTMLElement, sprite: Sprite, flight?: Animation, start?: Box}} Drawn */

export class Renderer {
  /** @type {Map<string, Drawn>} */
  #cards = new Map();
  /** @type {Map<string, {element: HTMLElement, place?: Place}>} */
  #places = new Map();
  /** Cards that have been on a foundation: one that is uncovered again does not fly in again. @type {Set<string>} */
  #landed = new Set();

  /** @param {HTMLElement} cardLayer @param {HTMLElement} placeLayer */
  constructor(cardLayer, placeLayer) {
    this.cardLayer = cardLayer;
    this.placeLayer = placeLayer;
  }

  /** @param {{sprites: Sprite[], places: Place[]}} scene @param {boolean} animated */
  draw({ sprites, places }, animated) {
    this.#drawPlaces(places);
    if (!sprites.some(({ look }) => look.includes("founded"))) this.#landed.clear();
    const old = this.#cards;
    this.#cards = new Map();
    for (const sprite of sprites) {
      const key = old.has(sprite.key) ? sprite.key : (sprite.was ?? "");
      const drawn = old.get(key);
      old.delete(key);
      this.#cards.set(sprite.key, this.#drawCard(sprite, drawn, animated));
    }
    for (const { element, sprite } of old.values()) {
      // A covered card stays until the one that covers it has landed.
      if (animated && sprite.look.includes("founded")) setTimeout(() => element.remove(), FLIGHT_MS);
      else element.remove();
    }
  }

  /** @param {string} key */
  shake(key) {
    this.#cards.get(key)?.element.animate({ translate: ["0", "-.1em", ".1em", "-.07em", ".05em", "0"] }, { duration: 300, delay: -16 });
  }

  /** @param {Sprite} sprite @param {Drawn | undefined} drawn @param {boolean} animated @returns {Drawn} */
  #drawCard(sprite, drawn, animated) {
    const before = drawn?.sprite;
    const element = drawn?.element ?? this.cardLayer.appendChild(document.createElement("div"));
    let { flight, start } = drawn ?? {};
    if (sprite.look !== before?.look) element.className = sprite.look;
    if (sprite.card && sprite.card !== before?.card) element.dataset.card = sprite.card;
    if (sprite.z !== before?.z) element.style.zIndex = `${sprite.z}`;
    if (!before || moved(before, sprite)) {
      const from = before ? midFlight(before, start, flight) : this.#landed.has(sprite.key) ? undefined : sprite.from;
      flight?.cancel();
      put(element, sprite);
      if (animated && from && !sprite.look.includes("dragged")) {
        start = from;
        const transform = `translate(${from.x}px,${from.y}px) scale(${from.w / sprite.w})`;
        flight = element.animate({ transform: [transform, element.style.transform] }, FLIGHT);
        // Cards that only close up in their pile keep their order; one that travels passes over the others.
        if (Math.abs(from.x - sprite.x) > sprite.w / 2) {
          element.style.zIndex = `${sprite.z + IN_FLIGHT}`;
          flight.onfinish = () => (element.style.zIndex = `${this.#cards.get(sprite.key)?.sprite.z ?? sprite.z}`);
          flight.oncancel = flight.onfinish;
        }
      }
    }
    if (sprite.look.includes("founded")) this.#landed.add(sprite.key);
    return { element, sprite, flight, start };
  }

  /** @param {Place[]} places */
  #drawPlaces(places) {
    const old = this.#places;
    this.#places = new Map();
    for (const place of places) {
      const { element, place: before } = old.get(place.key) ?? { element: this.placeLayer.appendChild(document.createElement("div")) };
      old.delete(place.key);
      if (place.look !== before?.look) element.className = place.look;
      if (!before || moved(before, place)) put(element, place);
      for (const [name, value] of Object.entries(place.attributes)) {
        if (value !== before?.attributes[name]) element.setAttribute(name, value);
      }
      this.#places.set(place.key, { element, place });
    }
    for (const { element } of old.values()) element.remove();
  }
}

/** @param {Box} a @param {Box} b */
const moved = (a, b) => a.x !== b.x || a.y !== b.y || a.w !== b.w || a.h !== b.h;

/** Where a card is now, without asking the page. @param {Box} end @param {Box} [start] @param {Animation} [flight] @returns {Box} */
function midFlight(end, start, flight) {
  const progress = flight?.effect?.getComputedTiming().progress;
  if (!start || typeof progress !== "number") return end;
  const between = (/** @type {keyof Box} */ key) => start[key] + (end[key] - start[key]) * progress;
  return { x: between("x"), y: between("y"), w: between("w"), h: end.h };
}
