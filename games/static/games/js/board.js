// Shows a store on the markup of templates/games/table/board.html. It takes no input but a watcher's choice of seat.

import { part } from "./dom.js";
import { layOut } from "./layout.js";
import { Renderer } from "./render.js";
import { compose } from "./scene.js";
import { Seats } from "./seats.js";

const STILL = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  /** @type {Layout | null} */
  layout = null;
  /** @type {Grip} */
  grip = { card: null, how: "pressed", dx: 0, dy: 0 };
  /** What the player's partner is holding. @type {Card | null} */
  partnersCard = null;
  onGrip = () => {};
  /** What the layout was made for. */
  #shape = "";
  #size = [0, 0];

  /** @param {HTMLElement} element @param {Store} store @param {Preferences} preferences */
  constructor(element, store, preferences) {
    this.element = element;
    this.store = store;
    this.preferences = preferences;
    this.renderer = new Renderer(part("cards", element), part("places", element));
    this.seats = new Seats(part("seats", element));
    store.subscribe((change) => this.#shows(change) && this.draw(change.type !== "snapshot"));
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = [contentRect.width, contentRect.height];
      this.draw();
    }).observe(element);
    this.seats.layer.addEventListener("click", ({ target }) => {
      const seat = /** @type {HTMLElement} */ (target).closest("button")?.parentElement?.dataset.seat;
      if (seat) store.watch(Number(seat));
    });
  }

  /** Most moves are flips, and a small seat has no waste to show them on. @param {Change} change */
  #shows(change) {
    if (change.type !== "move") return !["beat", "news", "held"].includes(change.type);
    return Boolean(change.card) || change.seat === this.store.viewpoint || this.layout?.seats[1].form !== "chip";
  }

  draw(animated = true) {
    const { store, preferences, element } = this;
    const { table, viewpoint } = store;
    const [width, height] = this.#size;
    element.classList.toggle("four-colour", preferences.four_colour);
    element.classList.toggle("large-print", preferences.large_print);
    if (!table?.hands.length || !width || !height) return;

    const decks = table.seats.length - table.absent.length;
    const shape = [width, height, decks, table.rules.work_piles, preferences.left_handed, preferences.large_print].join();
    const reshaped = shape !== this.#shape;
    if (reshaped || !this.layout) this.layout = layOut(width, height, decks, table.rules, preferences);
    this.#shape = shape;

    const mine = store.hasCards;
    const highlight = preferences.highlight && store.position !== null && table.can_highlight;
    const still = preferences.reduced_motion || STILL.matches || document.hidden;
    element.classList.toggle("still", still || !animated);
    element.classList.toggle("around", Boolean(this.layout.standings));
    if (reshaped) element.style.setProperty("--text", `${this.layout.text}px`);
    this.seats.draw(table, this.layout, viewpoint, !mine);
    this.renderer.draw(compose(table, this.layout, { viewpoint, mine, grip: this.grip, partnersCard: this.partnersCard, highlight }), animated && !reshaped && !still);
  }

  /** @param {Card | null} card @param {Grip["how"]} [how] */
  hold(card, how = "pressed", dx = 0, dy = 0) {
    this.grip = { card, how, dx, dy };
    this.onGrip();
    this.draw();
  }

  /** Shows that the card has nowhere to go. @param {Card} card @param {number} ms how long the hand is slowed for it */
  refuse(card, ms) {
    if (!this.element.classList.contains("still")) this.renderer.shake(`${this.store.viewpoint}:${card}`);
    this.element.classList.add("missed");
    setTimeout(() => this.element.classList.remove("missed"), ms);
  }
}
