// Who sits where: names, nertz counts, live scores and speech bubbles.

import { gettext, pgettext } from "../../site/words.js";
import { figure, fill, fromTemplate, make, part, put, setAttribute, show } from "./dom.js";
import { seatsAround } from "./layout.js";

const BUBBLE_MS = 4000;
/** A seat that is fewer letters wide than this shortens its name and its role. */
const BRIEF_LETTERS = 18;
/** Names that start with this many letters in common could look the same once they are cut off. */
const ALIKE = 5;

/** What others should know about who is playing a seat. @param {Seat} seat @param {boolean} [brief] */
export function role(seat, brief) {
  if (seat.user === null) {
    if (!seat.bot) return "";
    const { level } = seat.bot;
    return brief ? gettext("bot L%(level)s", { level }) : gettext("bot, level %(level)s", { level });
  }
  if (seat.sits_out && !seat.left) return gettext("sitting out");
  if (seat.bot && !seat.sits_out && !brief) return seat.left ? gettext("left, a bot stands in") : gettext("away, a bot stands in");
  const missing = seat.connection && seat.pair?.find((one) => !one.connection);
  if (missing) return missing.left ? gettext("%(name)s left", { name: missing.name }) : gettext("%(name)s is away", { name: missing.name });
  return seat.connection ? "" : seat.left ? pgettext("a player", "left") : pgettext("a player", "away");
}

/** The note on a seat with a smaller nertz pile than the rules'. @param {Seat} seat @param {Rules} rules */
export const headStart = (seat, rules) => ((seat.nertz_size ?? Infinity) < rules.nertz_size ? gettext("head start") : "");

/** The seat as it was in the last round, since a bot can be changed for the next. @param {Seat} seat @returns {Seat} */
export const asPlayed = (seat) => (seat.played_as ? { ...seat, ...seat.played_as, successor: seat.successor ?? seat.name } : seat);

/** Names for little room, which differ near their start: "Pip", "B. Otter", "B. Owl", "Ch…er2". @param {Seat[]} seats */
export function shortNames(seats) {
  const names = seats.map((seat) => seat.given_name ?? seat.name);
  const spellings = names.map((name) => [...name]);
  const short = spellings.map((letters) => {
    const inCommon = (/** @type {string[]} */ other) => (other === letters ? 0 : [...letters, ""].findIndex((letter, at) => letter !== other[at]));
    const shared = Math.max(...spellings.map(inCommon));
    if (shared < ALIKE) return letters.join("");
    const word = letters.lastIndexOf(" ", shared - 1) + 1;
    if (word && shared - word < ALIKE) return `${letters[0]}. ${letters.slice(word).join("")}`;
    return [...letters.slice(0, 2), "…", ...letters.slice(shared - 2)].join("");
  });
  return short.map((name, index) => (short.indexOf(name) === short.lastIndexOf(name) ? name : names[index]));
}

/** A seat's total with the round so far, whose points are in the total once it has ended. @param {Table} table @param {number} index */
export const livePoints = (table, index) => table.seats[index].total + (table.results.length < table.round ? table.hands[index].points : 0);

/** Fills an element's `back`, `face` and `name`. @param {HTMLElement} element @param {Seat} seat */
export function identify(element, seat) {
  const face = part("face", element);
  const bot = seat.user === null && seat.bot;
  show(face, bot);
  element.classList.toggle("stand-in", Boolean(seat.bot) && !bot);
  if (bot) setAttribute(face, "src", new URL(`../faces/${bot.level}.svg`, import.meta.url).href);
  setAttribute(part("back", element), "class", `swatch back back-${seat.back}`);
  setAttribute(part("back", element), "data-initial", [...seat.name][0] ?? "");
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
    const around = seatsAround(table, viewpoint);
    for (const { element } of this.#drawn.splice(table.seats.length)) element.remove();
    table.seats.forEach((seat, index) => {
      const drawn = (this.#drawn[index] ??= { element: this.layer.appendChild(fromTemplate("seat")) });
      const [hand, place] = [table.hands[index], layout.seats[around.indexOf(index)]];
      show(drawn.element, place);
      if (!place) return void (drawn.layout = undefined);
      if (drawn.seat === seat && drawn.hand === hand && drawn.layout === place) return;
      const { element } = drawn;
      const brief = place.frame.w < BRIEF_LETTERS * layout.text;
      put(element, place.frame);
      element.style.setProperty("--card", `${place.card}px`);
      element.style.setProperty("--indent", `${place.piles.nertz.x - place.frame.x}px`);
      element.dataset.seat = `${index}`;
      element.title = seat.name;
      element.className = `seat ${place.form}${place.portrait ? " portrait" : ""}${hand.nertz <= 3 ? " close" : ""}`;
      identify(element, asPlayed(seat));
      if (brief) fill(element, { name: shortNames(table.seats.map(asPlayed))[index] });
      const notes = [role(asPlayed(seat), brief), headStart(seat, table.rules)].filter(Boolean).slice(0, brief ? 1 : 2);
      fill(element, { count: hand.nertz, role: notes.join(" · "), points: figure(livePoints(table, index)) });
      const watch = part("watch", element);
      show(watch, watching && index !== viewpoint);
      setAttribute(watch, "aria-label", gettext("Watch from %(name)s’s seat", { name: seat.name }));
      Object.assign(drawn, { seat, hand, layout: place });
    });
    this.#drawStandings(table, layout, viewpoint);
  }

  /** @param {Table} table @param {Layout} layout @param {number} viewpoint */
  #drawStandings(table, { standings: frame }, viewpoint) {
    const panel = part("standings", this.layer);
    show(panel, frame);
    if (!frame) return;
    const points = table.seats.map((_, index) => livePoints(table, index));
    const order = [...points.keys()].sort((a, b) => points[b] - points[a]);
    const rows = part("ranks", panel);
    put(panel, frame);
    panel.style.setProperty("--line", `${frame.h / (points.length + 1.6)}px`);
    while (rows.children.length > points.length) rows.lastElementChild?.remove();
    order.forEach((index, rank) => {
      const row = /** @type {HTMLElement} */ (rows.children[rank] ?? rows.appendChild(fromTemplate("rank")));
      identify(row, asPlayed(table.seats[index]));
      fill(row, { points: figure(points[index]) });
      row.classList.toggle("mine", index === viewpoint);
    });
  }

  /** @param {number} seat @param {string} text */
  say(seat, text) {
    const frame = this.#drawn[seat]?.layout?.frame;
    if (!frame) return;
    this.layer.querySelector(`.bubble[data-from="${seat}"]`)?.remove();
    const bubble = this.layer.appendChild(make("p", "bubble", text));
    const own = this.#drawn[seat].layout?.form === "own";
    bubble.dir = "auto";
    bubble.dataset.from = `${seat}`;
    bubble.style.left = `${Math.min(frame.x, this.layer.clientWidth - bubble.offsetWidth - 4)}px`;
    bubble.style.top = `${own ? frame.y + frame.h + 4 : frame.y + 4}px`;
    setTimeout(() => bubble.remove(), BUBBLE_MS);
  }
}
