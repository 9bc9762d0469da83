// How a screen is shared out among the own cards, the foundations and the opponents. layout.js fills each share.

export const TALL = 1.4;
/** The least size of a foundation as a target, with a little to spare. */
export const TARGET = 45;
const EDGE = 4;
/** From this size the opponents sit on both sides, each of which takes at least `LEAST_SIDE`. */
const WIDE = 1000;
const ROOMY = 520;
const LEAST_SIDE = 220;
/** A row of opponents is split in two before a seat gets narrower than this. */
const LEAST_SEAT = 84;
/** An opponent's cards are not shown any narrower than this. */
export const LEAST_CARD = 26;

/** @type {(x: number, y: number, w: number, h: number) => Box} */
export const box = (x, y, w, h) => ({ x, y, w, h });
/** The width of the cards of an opponent whose seat is this wide. @param {number} width @param {Plan} plan */
export const cardFor = (width, { columns }) => Math.floor(width / (columns * 1.08 + 0.5));

/** @param {Plan} plan @returns {Shares} */
export function arrange(plan) {
  if (plan.width <= plan.height) return upright(plan);
  const leastWidth = Math.max(WIDE, 2 * (LEAST_SIDE + plan.seats * TARGET));
  return plan.width >= leastWidth && plan.height >= ROOMY ? around(plan) : sideways(plan);
}

/** The opponents, then the foundations, then the own cards under the thumbs. @param {Plan} plan @returns {Shares} */
function upright(plan) {
  const { width, height, columns, longestRun } = plan;
  const { opponents, bottom } = opponentRows(plan);
  const gap = Math.max(6, width / 40 - 4);
  const room = box(EDGE, bottom + gap, width - 2 * EDGE, height - bottom - gap - EDGE);
  const leastMiddle = Math.max(Math.min(4 * TARGET, room.h * 0.39), room.h * 0.3) + 2 * gap;
  const card = Math.floor(Math.min((room.h - leastMiddle) / longestRun, room.w / (columns + 0.5)));
  const [ownWidth, ownHeight] = [Math.min(room.w, columns * card * 1.2), card * longestRun];
  const own = box((width - ownWidth) / 2, height - EDGE - ownHeight, ownWidth, ownHeight);
  return { card, own, middle: { ...room, h: room.h - ownHeight - 2 * gap }, opponents };
}

/** A low screen: the opponents on top, and the foundations beside the own cards. @param {Plan} plan @returns {Shares} */
function sideways(plan) {
  const { width, height, seats, columns, longestRun, mirrored } = plan;
  const { opponents, bottom } = opponentRows(plan);
  const gap = 10;
  const [top, roomW, roomH] = [bottom + gap, width - 2 * EDGE - gap, height - bottom - gap - EDGE];
  const leastMiddle = Math.min(Math.max(seats * TARGET, roomW * 0.4), roomW * 0.48);
  const card = Math.floor(Math.min(roomH / longestRun, (roomW - leastMiddle) / (columns + 0.5)));
  const ownWidth = Math.min(roomW - leastMiddle, columns * card * 1.2);
  const own = box(mirrored ? EDGE : width - EDGE - ownWidth, top, ownWidth, roomH);
  return { card, own, middle: box(mirrored ? EDGE + ownWidth + gap : EDGE, top, roomW - ownWidth, roomH), opponents };
}

/**
 * A laptop or a television: the foundations in the center over the own cards, and the opponents clockwise on both
 * sides. The standings take the last place on the right. @param {Plan} plan @returns {Shares}
 */
function around(plan) {
  const { width, height, seats, columns, longestRun, text } = plan;
  const gap = height / 60;
  const keyHints = 1.8 * text;
  const free = height - keyHints - 2 * gap;
  // In widths of an own card. Two seats need only one line of foundations.
  const [across, down] = [columns * 1.1 + 0.5, seats === 2 ? 6.6 : 7.2];
  const card = Math.floor(Math.min(free / down, (width * 0.54) / across));
  const center = Math.max(card * across, Math.min(2 * seats * card * 0.72, width * 0.67, width - 2 * LEAST_SIDE));
  const own = box((width - card * across) / 2, height - gap - card * longestRun, card * across, card * longestRun);
  const middle = box((width - center) / 2, gap / 2, center, free - own.h);

  const w = middle.x - 2.5 * gap;
  /** @param {number} x @param {number} count */
  function column(x, count) {
    const pitch = Math.min((height - gap / 2) / count, w * 1.2 + gap);
    return Array.from({ length: count }, (_, index) => box(x, (height - count * pitch) / 2 + index * pitch, w, pitch - gap));
  }
  const opponents = [...column(gap, Math.floor(seats / 2)).reverse(), ...column(width - gap - w, Math.ceil(seats / 2))];
  const standings = opponents.pop();
  return { card, own, middle, opponents, standings };
}

/** The opponents along the top, with all their cards if there is room. @param {Plan} plan */
function opponentRows(plan) {
  const { width, height, seats, columns, text } = plan;
  const count = seats - 1;
  const gap = width < 500 ? 3 : 8;
  const pitchFor = (/** @type {number} */ across) => (width - 2 * EDGE + gap) / across;
  const across = pitchFor(count) < LEAST_SEAT ? Math.ceil(count / 2) : count;
  const card = Math.min(cardFor(pitchFor(across) - gap, plan), height / 18);
  const open = card >= LEAST_CARD && height >= ROOMY && across === count;
  const w = Math.min(pitchFor(across) - gap, open ? card * (columns * 1.2 + 0.5) : 170);
  const h = open ? 2.4 * text + 2.5 * card : Math.min(56, Math.max(height / 11, 50));
  const opponents = Array.from({ length: count }, (_, index) => {
    const row = Math.floor(index / across);
    const inRow = row ? count - across : across;
    return box((width - inRow * (w + gap) + gap) / 2 + (index % across) * (w + gap), row * (h + gap), w, h);
  });
  return { opponents, bottom: opponents[count - 1].y + h };
}
