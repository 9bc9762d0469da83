// Coaches the guided round, whose deal is in games/services/lesson.py. The step follows from the cards, so a reload keeps it.

import { gettext, pgettext } from "../../site/words.js";
import { fill, part, show } from "./dom.js";
import { board, store } from "./main.js";

const INSIST_MS = 500;

/**
 * Each step is done once `done` holds. Until then only its own move is let through, so the deal always comes out.
 * @type {{title: string, text: string, key: string, type: string, card?: Card, to?: string, pile?: string, unaided?: boolean,
 *   done: (hand: Hand) => boolean}[]}
 */
const STEPS = [
  {
    title: gettext("Empty your nertz pile first to end the round."),
    text: gettext("It is on the gold tray. Tap its ace to start a foundation."),
    key: "Q", type: "play", card: "AS", done: (hand) => hand.nertz < 5,
  },
  {
    title: gettext("Foundations go up by suit,"),
    text: gettext("and everybody shares them. Each card there is a point. Tap the 2 of spades."),
    key: "3", type: "play", card: "2S", done: (hand) => !hand.work[2].includes("2S"),
  },
  {
    title: gettext("Your work piles go down, red on black on red."),
    text: gettext("Tap the red 8 to put it on the black 9."),
    key: "Q", type: "play", card: "8H", to: "w0", done: (hand) => hand.nertz < 4,
  },
  {
    title: gettext("An empty work pile takes any card."),
    text: gettext("Save it for your nertz pile: tap the king."),
    key: "Q", type: "play", card: "KD", done: (hand) => hand.nertz < 3,
  },
  {
    title: gettext("A run moves together."),
    text: gettext("You can drag cards as well. Drag the 9, with its 8, onto the red 10."),
    key: "1", type: "play", card: "9S", done: (hand) => hand.work[1].includes("9S"),
  },
  {
    title: gettext("Need more cards?"),
    text: gettext("Tap your face-down stock to flip three. When it runs out, it starts again."),
    key: pgettext("key", "Space"), type: "flip", pile: "stock", done: (hand) => hand.waste.length > 0,
  },
  {
    title: gettext("The top card of the flip is yours to play."),
    text: gettext("Tap the 3 of spades, before somebody else plays theirs."),
    key: "W", type: "play", card: "3S", to: "f", done: (hand) => hand.waste.length === 2,
  },
  {
    title: gettext("Now look for yourself."),
    text: gettext("One card can go to a foundation. A wrong tap costs half a second."),
    key: "", type: "play", card: "4S", to: "f", unaided: true, done: (hand) => hand.nertz < 2,
  },
  {
    title: gettext("One card left in your nertz pile."),
    text: gettext("Can you find it a place?"),
    key: "", type: "play", card: "7C", unaided: true, done: (hand) => hand.nertz < 1,
  },
  {
    title: gettext("Your pile is empty."),
    text: gettext("Press Nertz! to end the round."),
    key: "Q", type: "call", pile: "nertz", done: () => false,
  },
];

const coach = part("coach");
const current = () => STEPS.find(({ done }) => store.position && !done(store.position.hand));

store.permits = (command) => {
  const step = current();
  if (!step || !["flip", "play"].includes(command.type)) return true;
  if (command.type === "play" ? command.card === step.card && command.to === (step.to ?? command.to) : step.type === "flip") return true;
  point(step);
  coach.classList.add("insisting");
  setTimeout(() => coach.classList.remove("insisting"), INSIST_MS);
  return false;
};

/** @param {typeof STEPS[number]} [step] */
function point(step) {
  const selector = step?.card ? `[data-card="${step.card}"]:not(.mini, .tile, .founded)` : `[data-mine][data-pile="${step?.pile}"]`;
  const target = board.element.querySelector(selector);
  for (const element of board.element.querySelectorAll("[data-coached]")) element.toggleAttribute("data-coached", element === target);
  target?.toggleAttribute("data-coached", true);
}

store.subscribe(({ type }) => {
  const step = current();
  if (type === "beat") return;
  point(step?.unaided ? undefined : step);
  if (!step) return;
  const number = gettext("%(number)s of %(total)s", { number: STEPS.indexOf(step) + 1, total: STEPS.length });
  fill(coach, { "step-title": step.title, "step-text": step.text, "step-key": step.key, "step-number": number });
  show(part("step-key"), step.key);
});
