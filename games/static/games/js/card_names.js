// A card in words, in the reader's language.

import { gettext, pgettext } from "../../site/words.js";
import { SUITS, rank } from "./rules.js";

const RANK_NAMES = [gettext("ace"), 2, 3, 4, 5, 6, 7, 8, 9, 10, gettext("jack"), gettext("queen"), gettext("king")];
const SUIT_NAMES = [gettext("spades"), gettext("hearts"), pgettext("suit", "clubs"), gettext("diamonds")];

export const cardName = (/** @type {Card} */ card) =>
  gettext("%(rank)s of %(suit)s", { rank: RANK_NAMES[rank(card) - 1], suit: SUIT_NAMES[SUITS.indexOf(card[1])] });
