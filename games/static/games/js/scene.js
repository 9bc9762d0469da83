// Turns a table and a layout into a list of what to draw.

import { gettext, ngettext } from "../../site/words.js";
import { TALL } from "./arrangements.js";
import { cardName } from "./card_names.js";
import { runOffset, seatsAround } from "./layout.js";
import { SUITS, UNSEEN, destination, lift, rank } from "./rules.js";

const ON_FOUNDATION = 60;
const IN_HAND = 200;
/** The waste's top cards; those below never show. */
const WASTE_DRAWN = 5;
/** @type {Record<string, string>} */
const KEYS = { nertz: "Q", waste: "W", stock: "Space" };

/** The place of each foundation: its suit's next, in the order started. @param {Foundation[]} foundations @param {Layout} layout */
export function foundationPlaces(foundations, layout) {
  const rows = layout.places.map((row) => [...row]);
  return foundations.map(({ top }) => /** @type {Box} */ (rows[SUITS.indexOf(top[1])].shift()));
}

/** The cards of a pile whose faces show. @param {Hand} hand @param {string} pile @returns {Card[]} */
function shown(hand, pile) {
  if (pile === "stock") return [];
  const cards = pile === "nertz" ? [hand.top ?? UNSEEN] : pile === "waste" ? hand.waste.slice(-Math.max(hand.fan, 1)) : hand.work[Number(pile[1])];
  return cards.filter((card) => card !== UNSEEN);
}

/**
 * @param {Table} table @param {Layout} layout
 * @param {{viewpoint: number, mine: boolean, grip: Grip, partnersCard?: Card | null, highlight: boolean}} view
 * @returns {{sprites: Sprite[], places: Place[]}}
 */
export function compose(table, layout, { viewpoint, mine, grip, partnersCard, highlight }) {
  const around = seatsAround(table, viewpoint);
  const layoutOf = (/** @type {number} */ seat) => layout.seats[around.indexOf(seat)];
  const hands = table.hands.map((hand, seat) => (layoutOf(seat) ? handSprites(hand, seat, table.seats[seat].back, layoutOf(seat), table.phase) : []));
  const places = table.hands.flatMap((hand, seat) => (layoutOf(seat) ? handPlaces(hand, seat, layoutOf(seat), mine && seat === viewpoint, table) : []));

  const hand = table.hands[viewpoint];
  const held = (grip.card && lift(hand, grip.card)?.run) || [];
  const partners = (partnersCard && lift(hand, partnersCard)?.run) || [];
  for (const sprite of hands[viewpoint]) {
    if (!sprite.card) continue;
    if (partners.includes(sprite.card)) sprite.look += " partners";
    if (held.includes(sprite.card)) {
      Object.assign(sprite, { x: sprite.x + grip.dx, y: sprite.y + grip.dy, z: sprite.z + IN_HAND, look: `${sprite.look} ${grip.how}` });
    } else if (highlight && destination({ hand, foundations: table.foundations }, sprite.card, table.rules)) sprite.look += " playable";
  }

  const { w, h } = layout.foundation;
  const face = w < 50 || h < w * 1.35 ? "tile" : w < 80 ? "mini" : "";
  const centered = (/** @type {Box} */ place) => ({ x: place.x + (place.w - w) / 2, y: place.y + (place.h - h) / 2, w, h });
  const piles = foundationPlaces(table.foundations, layout).map((place, index) => {
    const { top, seat } = table.foundations[index];
    const done = rank(top) === 13;
    const card = cardName(top);
    const label = done ? gettext("Foundation, finished with the %(card)s", { card }) : gettext("Foundation, %(card)s", { card });
    const attributes = { role: "img", "aria-label": label, "data-pile": `f${index}`, "data-count": `${rank(top)}`, "data-cards": top };
    places.push({ ...place, key: `f${index}`, look: "place", attributes });
    const look = `card founded ${face}${done ? ` finished back-${table.seats[seat].back}` : ""}`;
    return { ...centered(place), key: `${seat}:${top}`, card: top, look, z: ON_FOUNDATION + rank(top), from: layoutOf(seat).piles.nertz };
  });
  // Of the empty places, only the one for each suit's next ace shows.
  const spots = [...SUITS].flatMap((suit, index) => {
    const next = layout.places[index][table.foundations.filter(({ top }) => top[1] === suit).length];
    return next ? [{ ...centered(next), key: `spot${suit}`, look: "spot", attributes: { "data-suit": suit } }] : [];
  });
  const mat = { ...layout.middle, key: "mat", look: "mat", attributes: {} };
  const tray = { .../** @type {Box} */ (layout.seats[0].stockTray), key: "tray", look: "tray", attributes: {} };
  return { sprites: [...hands.flat(), ...piles], places: [mat, tray, ...spots, ...places] };
}

/** @param {Hand} hand @param {number} seat @param {number} back @param {SeatLayout} layout @param {Phase} phase */
function handSprites(hand, seat, back, layout, phase) {
  const { piles, card: w, form, step } = layout;
  const face = { own: "card", open: "card mini", chip: "card tile" }[form];
  const h = form === "chip" ? piles.nertz.h : w * TALL;
  /** @type {Sprite[]} */
  const sprites = [];
  /** @type {(card: Card | null, slot: string, at: Box, dy: number, z: number, from?: Box) => void} */
  const add = (card, slot, at, dy, z, from) => {
    const seen = card && card !== UNSEEN ? card : null;
    const was = `${seat}:${slot}`;
    const look = seen ? face : `card back back-${back}`;
    sprites.push({ key: seen ? `${seat}:${seen}` : was, was, card: seen, look, x: at.x, y: at.y + dy, w, h, z, from });
  };

  // The pile is as thick as it is deep: an edge for every four cards under the top one.
  const edges = Math.min(Math.ceil((hand.nertz - 1) / 4), { own: 3, open: 1, chip: 0 }[form]);
  for (let edge = 1; edge <= edges; edge++) add(null, `edge${edge}`, piles.nertz, (edge * w) / 18, 4 - edge);
  if (hand.nertz) add(hand.top, `nertz${hand.nertz}`, piles.nertz, 0, 4);
  if (form === "chip") return sprites;

  const covered = phase === "countdown" || phase === "paused";
  hand.work.forEach((pile, index) => {
    const place = piles[`w${index}`];
    if (covered) add(null, `w${index}.0`, place, 0, 1, piles.stock && { ...piles.stock, h });
    pile.forEach((card, depth) => add(card, `w${index}.${depth}`, place, runOffset(layout, pile.length, depth), depth + 1));
  });
  const fanStart = hand.waste.length - Math.max(hand.fan, 1);
  hand.waste.forEach((card, depth) => {
    if (depth < hand.waste.length - WASTE_DRAWN) return;
    const turned = hand.fan > 0 && depth >= fanStart;
    add(card, `waste${depth}`, piles.waste, Math.max(depth - fanStart, 0) * step, depth + 3, turned ? piles.stock : undefined);
  });
  if (piles.stock && hand.stock) add(null, "stock", piles.stock, 0, 2, hand.waste.length || covered ? undefined : piles.waste);
  if (piles.stock && hand.stock > 3) add(null, "stock-under", piles.stock, w / 20, 1);
  return sprites;
}

/** @param {string} pile @param {string | null} owner null for the player */
function pileName(pile, owner) {
  if (pile === "nertz") return owner ? gettext("%(owner)s’s nertz pile", { owner }) : gettext("Your nertz pile");
  if (pile === "stock") return owner ? gettext("%(owner)s’s stock pile", { owner }) : gettext("Your stock pile");
  if (pile === "waste") return owner ? gettext("%(owner)s’s waste pile", { owner }) : gettext("Your waste pile");
  const number = Number(pile[1]) + 1;
  return owner ? gettext("%(owner)s’s work pile %(number)s", { owner, number }) : gettext("Your work pile %(number)s", { number });
}

/** @param {Hand} hand @param {number} seat @param {SeatLayout} layout @param {boolean} mine @param {Table} table @returns {Place[]} */
function handPlaces(hand, seat, layout, mine, table) {
  return Object.entries(layout.piles).map(([pile, place]) => {
    const cards = shown(hand, pile);
    const counts = /** @type {Record<string, number>} */ ({ nertz: hand.nertz, stock: hand.stock, waste: hand.waste.length });
    const count = counts[pile] ?? cards.length;
    const callable = mine && pile === "nertz" && !count && table.phase === "playing";
    const faces = (pile in counts ? cards.slice(-1) : cards).map(cardName);
    const label = [pileName(pile, mine ? null : table.seats[seat].name), ngettext("%(count)s card", "%(count)s cards", count), ...faces].join(", ");
    const attributes = {
      ...(mine ? { role: "button", tabindex: "0", "data-mine": "", "aria-keyshortcuts": KEYS[pile] ?? `${Number(pile[1]) + 1}` } : { role: "img" }),
      "aria-label": callable ? gettext("Nertz!") : label,
      "data-pile": pile,
      "data-count": `${count}`,
      "data-cards": cards.join(" "),
    };
    return { ...place, key: `${seat}.${pile}.${mine}`, look: `place ${layout.form}${callable ? " callable" : ""}`, attributes };
  });
}
