// Where every pile lies. It depends on the screen and the rules, and never on the cards, so no pile moves in a round.

import { LEAST_CARD, TALL, TARGET, arrange, box, cardFor } from "./arrangements.js";

/** In widths of an opponent's card: how much must show for its rank to be read, and of a card that is tucked away. */
const READABLE = 0.37;
const TUCKED = 0.06;

/**
 * @param {number} width @param {number} height @param {number} seats @param {Rules} rules
 * @param {Pick<Preferences, "left_handed" | "large_print">} preferences @returns {Layout}
 */
export function layOut(width, height, seats, rules, { left_handed: mirrored, large_print }) {
  const leastStep = large_print ? 0.34 : 0.3;
  const text = Math.max(13, Math.min(width / 90, height / 48)) * (large_print ? 1.16 : 1);
  const plan = { width, height, seats, columns: rules.work_piles + 2, flip: rules.flip, mirrored, text, longestRun: TALL + 12 * leastStep };
  const { card, own, middle, opponents, standings } = arrange(plan);
  const mine = ownSeat(own, card, card * 0.37, plan);
  return { seats: [mine, ...opponents.map((frame) => opponentSeat(frame, plan))], standings, text, ...foundations(middle, seats, card) };
}

/**
 * The nertz pile lies on one tray, which is the seat's frame, and the waste shares another with its stock.
 * @param {Box} area @param {number} card @param {number} step @param {Plan} plan @returns {SeatLayout}
 */
function ownSeat(area, card, step, plan) {
  const rim = Math.min((area.w - plan.columns * card) / 9, card / 13);
  const piles = row(box(area.x + rim, area.y, area.w - 2 * rim, area.h), card, step, plan);
  const { waste, nertz } = piles;
  piles.stock = box(waste.x, waste.y + waste.h + card / 4, card, card * TALL);
  const tray = (/** @type {Box} */ { x, y }, /** @type {number} */ h) => box(x - rim, y - rim, card + 2 * rim, h + 2 * rim);
  const stockTray = tray(waste, waste.h + piles.stock.h + card * 0.62);
  return { form: "own", frame: tray(nertz, card * 2.55), stockTray, card, step, piles };
}

/** All the face-up cards if there is room, and else only the nertz card. @param {Box} frame @param {Plan} plan @returns {SeatLayout} */
function opponentSeat(frame, plan) {
  const nameHeight = 2 * plan.text;
  const card = Math.min(cardFor(frame.w, plan), Math.floor((frame.h - nameHeight) / 2.5));
  if (card < LEAST_CARD) {
    const h = Math.min(frame.h - 23, 56);
    const w = Math.min(h / 1.25, frame.w * 0.27);
    return { form: "chip", frame, card: w, step: 0, piles: { nertz: box(frame.x + 3, frame.y + frame.h - h - 3, w, h) } };
  }
  const inTwoRows = Math.floor(Math.min(frame.w / ((plan.columns - 2) * 1.1 + 0.5), frame.w / 5.4, (frame.h - nameHeight) / 4.9));
  if (inTwoRows >= Math.max(card * 0.85, LEAST_CARD)) return tallSeat(frame, inTwoRows, nameHeight, plan);
  const area = box(frame.x + card / 5, frame.y + nameHeight, frame.w - card * 0.4, frame.h - nameHeight - card / 8);
  return { form: "open", frame, card, step: card * 0.38, piles: row(area, card, card * 0.38, { ...plan, mirrored: false }) };
}

/**
 * The nertz pile and the waste on either side of the player's portrait, and the work piles below.
 * @param {Box} frame @param {number} card @param {number} nameHeight @param {Plan} plan @returns {SeatLayout}
 */
function tallSeat(frame, card, nameHeight, { columns, flip }) {
  const margin = Math.max(card / 4, (frame.w - Math.max(columns - 2, 4) * card * 1.18) / 2);
  const [left, right, top, step] = [frame.x + margin, frame.x + frame.w - margin - card, frame.y + nameHeight, card * 0.38];
  const below = top + card * 2.35;
  const workPile = (/** @type {number} */ index) => box(left + ((right - left) * index) / (columns - 3), below, card, frame.y + frame.h - below - card / 8);
  const piles = {
    nertz: box(left, top, card, card * TALL),
    ...Object.fromEntries(Array.from({ length: columns - 2 }, (_, index) => [`w${index}`, workPile(index)])),
    waste: box(right, top, card, card * TALL + (flip - 1) * step),
  };
  return { form: "open", portrait: true, frame, card, step, piles };
}

/**
 * The nertz pile, the work piles and the waste. The work piles always count from the left, as their keys do.
 * @param {Box} area @param {number} card @param {number} step @param {Plan} plan @returns {Record<string, Box>}
 */
function row(area, card, step, { columns, flip, mirrored }) {
  // The two outer piles stand four times as far from the work piles as those do from each other.
  const gap = (area.w - columns * card) / (columns + 5);
  const x = (/** @type {number} */ column) => area.x + column * (card + gap) + 3 * gap * (Math.sign(column) + Number(column === columns - 1));
  const [near, far] = mirrored ? [columns - 1, 0] : [0, columns - 1];
  return {
    nertz: box(x(near), area.y, card, card * TALL),
    ...Object.fromEntries(Array.from({ length: columns - 2 }, (_, index) => [`w${index}`, box(x(index + 1), area.y, card, area.h)])),
    waste: box(x(far), area.y, card, card * TALL + (flip - 1) * step),
  };
}

/**
 * A place for each seat's ace of each suit. Suits share a line where that makes the piles much larger. Each suit's
 * places are taken from the center outward, so the started piles stay together.
 * @param {Box} room @param {number} seats @param {number} ownCard
 */
function foundations(room, seats, ownCard) {
  const gap = Math.max(3, ownCard / 12 - 2);
  const grids = [1, 2, 4].map((across) => {
    const [columns, rows] = [seats * across, 4 / across];
    const [mostW, mostH] = [room.w / columns, room.h / rows];
    const shaped = Math.floor(Math.min(mostW - gap, (mostH - gap) / TALL, ownCard));
    const w = shaped >= 42 ? shaped : Math.floor(Math.min(mostW - gap, mostH - gap));
    const h = Math.min(mostH - gap, w * TALL);
    return { across, columns, rows, w, h, cellW: Math.min(mostW, Math.max(w + 2 * gap, TARGET)), cellH: Math.min(mostH, h + 2 * gap) };
  });
  const { across, columns, rows, w, h, cellW, cellH } = grids.reduce((best, grid) => (grid.w * grid.h > best.w * best.h * 1.15 ? grid : best));
  const [left, top] = [room.x + (room.w - columns * cellW) / 2, room.y + (room.h - rows * cellH) / 2];
  const offCenter = (/** @type {number} */ column) => Math.abs(column - (columns - 1) / 2);
  const places = [0, 1, 2, 3].map((suit) =>
    Array.from({ length: seats }, (_, index) => (suit % across) * seats + index)
      .sort((a, b) => offCenter(a) - offCenter(b))
      .map((column) => box(left + column * cellW, top + Math.floor(suit / across) * cellH, cellW, cellH)),
  );
  return { middle: room, places, foundation: { w, h } };
}

/** How far apart the cards of a run lie: long ones close up. @param {SeatLayout} seat @param {number} count */
export function runStep(seat, count) {
  return Math.min(seat.step, (seat.piles.w0.h - seat.card * TALL) / Math.max(count - 1, 1));
}

/**
 * How far down its pile a card lies. An opponent's run that is too long to read has its middle tucked away: the first
 * and last cards say what lies between. @param {SeatLayout} seat @param {number} count @param {number} depth
 */
export function runOffset(seat, count, depth) {
  const step = runStep(seat, count);
  const readable = seat.card * READABLE;
  if (seat.form === "own" || step >= readable) return depth * step;
  const room = step * (count - 1);
  const shown = Math.floor((room - seat.card * TUCKED) / readable);
  const tucked = count - 1 - shown;
  const under = Math.min(Math.max(depth - 1, 0), tucked);
  return (depth - under) * readable + under * Math.min((room - shown * readable) / tucked, seat.card * TUCKED);
}

/** How far a point is outside a box. @param {Box} area @param {number} x @param {number} y */
export function distance(area, x, y) {
  return Math.hypot(Math.max(area.x - x, 0, x - area.x - area.w), Math.max(area.y - y, 0, y - area.y - area.h));
}

/** The seats with cards, from the viewpoint round the table: the order of a layout's `seats`. @param {Table} table @param {number} viewpoint */
export function seatsAround({ seats, absent }, viewpoint) {
  return seats.map((_, step) => (viewpoint + step) % seats.length).filter((seat) => !absent.includes(seat));
}
