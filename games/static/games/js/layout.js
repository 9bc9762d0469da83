// Where every pile lies. It depends on the screen and the rules, and never on the cards, so no pile moves in a round.

export const TALL = 1.4;
const EDGE = 4;
const CHIP_HEIGHT = 56;
const NAME_HEIGHT = 30;
const KEY_HINT_HEIGHT = 26;
/** From this height there is room for the opponents' cards. */
const ROOMY = 560;
/** The least size of a foundation as a target, with a little to spare. */
const TARGET = 45;
/** A narrower chip has its score below its count and card, and not between them. */
export const NARROW = 110;
/** In widths of an opponent's card: how much must show for its rank to be read, and of a card that is tucked away. */
const READABLE = 0.35;
const TUCKED = 0.06;

/** @type {(x: number, y: number, w: number, h: number) => Box} */
const box = (x, y, w, h) => ({ x, y, w, h });

/**
 * @param {number} width @param {number} height @param {number} seats @param {Rules} rules
 * @param {Pick<Preferences, "left_handed" | "large_print">} preferences @returns {Layout}
 */
export function layOut(width, height, seats, rules, preferences) {
  const columns = rules.work_piles + 2;
  const opponents = opponentsRow(width, height, seats - 1, columns, rules.flip);
  const apart = Math.max(14, Math.min(width, height) / 10 - 32);
  const top = opponents[0].frame.h + (width > height && height >= ROOMY ? KEY_HINT_HEIGHT : apart / 3);
  const side = width > 1000 ? apart / 2 : EDGE;
  const room = box(side, top, width - 2 * side, height - top - EDGE);
  const leastStep = preferences.large_print ? 0.34 : 0.3;
  const longestRun = TALL + 12 * leastStep;

  let card, own, middle;
  if (width > height) {
    const leastMiddle = Math.min(Math.max(seats * TARGET, room.w * 0.4), room.w * 0.48);
    card = Math.floor(Math.min(room.h / longestRun, (room.w - leastMiddle - apart) / (columns * 1.1)));
    const ownWidth = columns * card * 1.1;
    const middleWidth = Math.min(room.w - ownWidth - apart, Math.max(seats, 4) * card * 1.1);
    const spare = (room.w - ownWidth - middleWidth - apart) / 3;
    const [first, second] = preferences.left_handed ? [ownWidth, middleWidth] : [middleWidth, ownWidth];
    const sides = [box(side + spare, top, first, room.h), box(side + 2 * spare + first + apart, top, second, room.h)];
    [middle, own] = preferences.left_handed ? sides.reverse() : sides;
  } else {
    const leastMiddle = Math.max(4 * TARGET, room.h * 0.32) + apart;
    card = Math.floor(Math.min((room.h - leastMiddle) / longestRun, room.w / (columns * 1.06)));
    const ownWidth = Math.min(room.w, columns * card * 1.15);
    own = box((width - ownWidth) / 2, top + room.h - card * longestRun, ownWidth, card * longestRun);
    middle = box(side, top, room.w, room.h - own.h - apart);
  }
  const { area, places, foundation } = foundations(middle, seats, card, width > height);
  const mine = ownSeat(own, card, leastStep + 0.05, columns, rules.flip, preferences.left_handed);
  return { seats: [mine, ...opponents], middle: area, places, foundation };
}

/**
 * @param {Box} area @param {number} card @param {number} stepShare @param {number} columns @param {number} flip
 * @param {boolean} mirrored @returns {SeatLayout}
 */
function ownSeat(area, card, stepShare, columns, flip, mirrored) {
  const step = card * stepShare;
  const piles = row(area, card, step, columns, flip, mirrored);
  const { waste, nertz } = piles;
  piles.stock = box(waste.x, waste.y + waste.h + card / 4, card, card * TALL);
  const below = nertz.y + nertz.h + card / 8;
  return { form: "own", frame: box(nertz.x, below, card, area.y + area.h - below), card, step, piles };
}

/**
 * The nertz pile, the work piles and the waste. The work piles always count from the left, as their keys do.
 * @param {Box} area @param {number} card @param {number} step @param {number} columns @param {number} flip
 * @param {boolean} mirrored @returns {Record<string, Box>}
 */
function row(area, card, step, columns, flip, mirrored) {
  // The two outer piles stand apart from the work piles, as far as there is room.
  const spare = area.w - columns * card;
  const gap = spare / (columns + 1);
  const x = (/** @type {number} */ column) => area.x + column * (card + gap) + gap * (Math.sign(column) + Number(column === columns - 1));
  const [near, far] = mirrored ? [columns - 1, 0] : [0, columns - 1];
  return {
    nertz: box(x(near), area.y, card, card * TALL),
    ...Object.fromEntries(Array.from({ length: columns - 2 }, (_, index) => [`w${index}`, box(x(index + 1), area.y, card, area.h)])),
    waste: box(x(far), area.y, card, card * TALL + (flip - 1) * step),
  };
}

/**
 * @param {number} width @param {number} height @param {number} count @param {number} columns @param {number} flip
 * @returns {SeatLayout[]}
 */
function opponentsRow(width, height, count, columns, flip) {
  const gap = width / count < 100 ? 2 : 8;
  const most = (width - 2 * EDGE + gap) / count - gap;
  const card = Math.floor(Math.min((most - 12) / (columns * 1.08), height / (width > height ? 16 : 20)));
  const open = card >= 26 && height >= ROOMY;
  const w = Math.min(most, open ? columns * card * 1.2 + 24 : 150);
  const h = open ? NAME_HEIGHT + Math.max(card * 2.5, width > height ? height * 0.16 : 0) : CHIP_HEIGHT;
  const left = (width - count * (w + gap) + gap) / 2;
  return Array.from({ length: count }, (_, index) => {
    const frame = box(left + index * (w + gap), 0, w, h);
    if (!open) {
      const small = w < NARROW ? 20 : 34;
      const nertz = w < NARROW ? box(frame.x + w - small - 2, 15, small, 27) : box(frame.x + w - small - 5, 5, small, 46);
      return { form: "chip", frame, card: small, step: 0, piles: { nertz } };
    }
    const inside = Math.min(w - 12, columns * card * 1.2);
    const area = box(frame.x + (w - inside) / 2, NAME_HEIGHT, inside, h - NAME_HEIGHT - 5);
    return { form: "open", frame, card, step: card * 0.38, piles: row(area, card, card * 0.38, columns, flip, false) };
  });
}

/**
 * A row of places for each suit; two suits share a line where that makes the piles much larger.
 * @param {Box} room @param {number} seats @param {number} ownCard @param {boolean} atTop
 */
function foundations(room, seats, ownCard, atTop) {
  const [single, double] = [1, 2].map((across) => {
    const [columns, rows] = [seats * across, 4 / across];
    const gap = Math.max(3, ownCard / 12 - 2);
    const [mostW, mostH] = [room.w / columns, room.h / rows];
    const shaped = Math.floor(Math.min(mostW - gap, (mostH - gap) / TALL, ownCard));
    const w = shaped >= 42 ? shaped : Math.floor(Math.min(mostW - gap, mostH - gap));
    const h = Math.min(mostH - gap, w * TALL);
    return { across, columns, rows, w, h, cellW: Math.min(mostW, Math.max(w + 2 * gap, TARGET), w * 1.3 + 4), cellH: Math.min(mostH, h + 2 * gap) };
  });
  const { across, columns, rows, w, h, cellW, cellH } = double.w > single.w * 1.15 ? double : single;
  const [areaW, areaH] = [columns * cellW, rows * cellH];
  const area = box(room.x + (room.w - areaW) / 2, room.y + (atTop ? 0 : (room.h - areaH) / 2), areaW, areaH);
  const places = [0, 1, 2, 3].map((suit) =>
    Array.from({ length: seats }, (_, index) =>
      box(area.x + ((suit % across) * seats + index) * cellW, area.y + Math.floor(suit / across) * cellH, cellW, cellH),
    ),
  );
  return { area, places, foundation: { w, h } };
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
