// Whether a shown card fits, and what the table will look like if the server agrees.

export const RANKS = "A23456789TJQK";
/** In the order of the foundations' rows, where the colours alternate. */
export const SUITS = "SHCD";
/** A card that has been turned up here, and whose face is still on its way. */
export const UNSEEN = "??";

export const rank = (/** @type {Card} */ card) => RANKS.indexOf(card[0]) + 1;
const isRed = (/** @type {Card} */ card) => "HD".includes(card[1]);

/**
 * The pile that takes the card: a new one for an ace, else the one aimed at, else the oldest, else -1.
 * @param {Foundation[]} foundations @param {Card} card @param {number} [aimed]
 */
export function pileFor(foundations, card, aimed = -1) {
  if (rank(card) === 1) return foundations.length;
  const takes = (/** @type {Foundation | undefined} */ pile) => pile?.top[1] === card[1] && rank(pile.top) === rank(card) - 1;
  return takes(foundations[aimed]) ? aimed : foundations.findIndex(takes);
}

/**
 * The cards of a pile that can be picked up, from bottom to top.
 * @param {Hand} hand @param {string} pile @returns {Card[]}
 */
export function freeCards(hand, pile) {
  const cards = pile === "nertz" ? [hand.top ?? UNSEEN] : pile === "waste" ? hand.waste.slice(-1) : hand.work[Number(pile[1])];
  return cards?.filter((card) => card !== UNSEEN) ?? [];
}

/**
 * The card with any run on it, and the hand without them; null unless the card is free.
 * @param {Hand} hand @param {Card} card @returns {{run: Card[], rest: Hand} | null}
 */
export function lift(hand, card) {
  if (hand.top === card) return { run: [card], rest: { ...hand, nertz: hand.nertz - 1, top: hand.nertz > 1 ? UNSEEN : null } };
  if (hand.waste.at(-1) === card) {
    return { run: [card], rest: { ...hand, waste: hand.waste.slice(0, -1), fan: Math.max(hand.fan - 1, 0) } };
  }
  const source = hand.work.find((pile) => pile.includes(card));
  if (!source) return null;
  const depth = source.indexOf(card);
  return { run: source.slice(depth), rest: { ...hand, work: hand.work.map((pile) => (pile === source ? pile.slice(0, depth) : pile)) } };
}

/**
 * The position after a seat's move, or null if the move is illegal.
 * @param {Position} position @param {Move} move @param {Rules} rules @param {number} seat @returns {Position | null}
 */
export function after({ hand, foundations }, move, rules, seat) {
  if (move.type === "flip") return hand.stock || hand.waste.length ? { hand: flipped(hand, rules.flip), foundations } : null;
  const { card } = move;
  const lifted = lift(hand, card);
  if (!lifted) return null;
  const { run, rest } = lifted;
  if (move.to === "f") {
    const index = pileFor(foundations, card, move.pile);
    if (run.length > 1 || index < 0) return null;
    return { hand: rest, foundations: Object.assign([...foundations], { [index]: { top: card, seat } }) };
  }
  const index = Number(move.to[1]);
  const pile = hand.work[index];
  if (!pile || (run.length > 1 && !rules.move_runs)) return null;
  const top = pile.at(-1);
  const fits = top ? rank(card) === rank(top) - 1 && isRed(card) !== isRed(top) : rules.fill === "any" || !hand.nertz || card === hand.top;
  return fits ? { hand: { ...rest, work: Object.assign([...rest.work], { [index]: [...pile, ...run] }) }, foundations } : null;
}

/** @param {Hand} hand @param {number} count @returns {Hand} */
function flipped(hand, count) {
  if (!hand.stock) return { ...hand, stock: hand.waste.length, faces: [...hand.waste].reverse(), waste: [], fan: 0 };
  const fan = Math.min(count, hand.stock);
  const turned = Array.from({ length: fan }, (_, depth) => hand.faces?.[hand.stock - 1 - depth] ?? UNSEEN);
  return { ...hand, stock: hand.stock - fan, waste: [...hand.waste, ...turned], fan };
}

/**
 * Where a tap sends a card: a foundation, the leftmost pile whose top takes it, or a space.
 * @param {Position} position @param {Card} card @param {Rules} rules @returns {string | undefined}
 */
export function destination(position, card, rules) {
  const { work, top, nertz } = position.hand;
  const piles = (/** @type {boolean} */ empty) => work.flatMap((pile, index) => (!pile.length === empty ? [`w${index}`] : []));
  const choices = ["f", ...piles(false), ...(card === top || !nertz ? piles(true) : [])];
  return choices.find((to) => after(position, { type: "play", card, to }, rules, 0));
}
