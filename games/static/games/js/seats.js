// Who sits where: names, nertz counts, live scores and speech bubbles.

import { figure, fill, fromTemplate, make, part, put, setAttribute, show } from "./dom.js";
import { NARROW } from "./layout.js";

const BUBBLE_MS = 4000;
const BUBBLE_WIDTH = 160;

/** What others should know about who is playing a seat. @param {Seat} seat @param {boolean} [brief] */
export function role(seat, brief) {
  if (seat.bot) return brief ? `bot L${seat.bot.level}` : `${seat.user === null ? "bot" : "stand-in bot"}, level ${seat.bot.level}`;
  return seat.user !== null && !seat.connection ? "away" : "";
}

/** Fills an element's `back`, `face` and `name`. @param {HTMLElement} element @param {Seat} seat */
export function identify(element, seat) {
  const face = part("face", element);
  show(face, seat.bot);
  if (seat.bot) setAttribute(face, "src", new URL(`../faces/${seat.bot.level}.svg`, import.meta.url).href);
  setAttribute(part("back", element), "class", `swatch back back-${seat.back}`);
  fill(element, { name: seat.name });
}

export class Seats {
  /** @type {{element: HTMLElement, seat?: Seat, hand?: Hand, layout?: SeatLayout}[]} */
  #drawn = [];

  /** @param {HTMLElement} layer */
  constructor(layer) {
    this.layer = layer;
  }

  /** @param {Table} table @param {Layout} layout @param {number} viewpoint @param {boolean} watching */
  draw(table, layout, viewpoint, watching) {
    const count = table.seats.length;
    for (const { element } of this.#drawn.splice(count)) element.remove();
    table.seats.forEach((seat, index) => {
      const drawn = (this.#drawn[index] ??= { element: this.layer.appendChild(fromTemplate("seat")) });
      const [hand, place] = [table.hands[index], layout.seats[(index - viewpoint + count) % count]];
      if (drawn.seat === seat && drawn.hand === hand && drawn.layout === place) return;
      const { element } = drawn;
      const narrow = place.form === "chip" && place.frame.w < NARROW;
      put(element, place.frame);
      element.style.setProperty("--card", `${place.card}px`);
      element.style.setProperty("--indent", `${place.piles.nertz.x - place.frame.x}px`);
      element.dataset.seat = `${index}`;
      element.className = `seat ${place.form}${narrow ? " narrow" : ""}${hand.nertz <= 3 ? " close" : ""}`;
      identify(element, seat);
      if (seat.user === null && place.frame.w < 260) fill(element, { name: seat.name.replace(/ the .*/, "") });
      // A round's points are in the total once it has ended.
      const points = seat.total + (table.results.length < table.round ? hand.points : 0);
      fill(element, { count: hand.nertz, role: role(seat, place.frame.w < 260), points: figure(points) });
      const watch = part("watch", element);
      show(watch, watching && index !== viewpoint);
      setAttribute(watch, "aria-label", `Watch from ${seat.name}’s seat`);
      Object.assign(drawn, { seat, hand, layout: place });
    });
  }

  /** @param {number} seat @param {string} text */
  say(seat, text) {
    const frame = this.#drawn[seat]?.layout?.frame;
    if (!frame) return;
    this.layer.querySelector(`.bubble[data-from="${seat}"]`)?.remove();
    const bubble = this.layer.appendChild(make("p", "bubble", text));
    const own = this.#drawn[seat].layout?.form === "own";
    bubble.dataset.from = `${seat}`;
    bubble.style.left = `${Math.min(frame.x, this.layer.clientWidth - Math.min(bubble.offsetWidth, BUBBLE_WIDTH) - 4)}px`;
    bubble.style.top = `${own ? frame.y + frame.h / 2 : frame.y + 4}px`;
    setTimeout(() => bubble.remove(), BUBBLE_MS);
  }
}
