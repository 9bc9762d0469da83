// The shared screen. It only watches, so that a player can open it beside their own game.

import { gettext, ngettext } from "../../site/words.js";
import { keepAwake } from "./awake.js";
import { cardName } from "./card_names.js";
import { figure, fill, fromTemplate, make, part, setAttribute, setText, show, signed } from "./dom.js";
import { headline } from "./headline.js";
import { SUITS, UNSEEN, rank } from "./rules.js";
import { asPlayed, headStart, livePoints, role } from "./seats.js";
import { connect } from "./socket.js";
import { Store } from "./store.js";
import { followRules } from "./wording.js";

const FLIGHT = { duration: 320, easing: "cubic-bezier(.2,.7,.3,1)" };
const STILL = matchMedia("(prefers-reduced-motion: reduce)");
/** With more decks than this, each suit gets a row in place of a column. */
const DECKS_IN_COLUMNS = 3;
const ROOMY_SEATS = 6;
/** A name with more letters than this is written smaller. */
const SHORT_NAME = 12;
const RELOAD_MS = 5000;
const CLOCK_MS = 250;

const root = part("screen");
const store = new Store();
let rulesName = "";

/** Makes an element have so many children, and returns them. @param {HTMLElement} parent @param {number} count @param {() => HTMLElement} create */
function children(parent, count, create) {
  while (parent.children.length > count) parent.lastElementChild?.remove();
  while (parent.children.length < count) parent.append(create());
  return /** @type {HTMLElement[]} */ ([...parent.children]);
}

/** A name for each of a pair, so that neither is lost when they are cut short. @param {HTMLElement} element @param {Seat} seat */
function drawNames(element, seat) {
  const names = (seat.pair ?? [seat]).map(({ name }) => name);
  part("names", element).classList.toggle("long", seat.name.length > SHORT_NAME);
  children(part("names", element), names.length, () => make("bdi", "", "")).forEach((line, index) => setText(line, names[index]));
}

/** @param {Table} table @param {number} index */
function noteFor(table, index) {
  const seat = asPlayed(table.seats[index]);
  const comesLater = table.absent.includes(index) && !seat.sits_out && !table.ending;
  return [comesLater ? gettext("plays next round") : role(seat), headStart(seat, table.rules)].filter(Boolean).join(" · ");
}

/** @param {Table} table */
function drawSeats(table) {
  root.style.setProperty("--seat-rows", `${Math.ceil(table.seats.length / 2)}`);
  children(part("seats"), table.seats.length, () => fromTemplate("seat")).forEach((element, index) => {
    const [seat, hand, out] = [table.seats[index], table.hands[index], table.absent.includes(index)];
    const [top, faceUp] = [part("top", element), hand.top && hand.top !== UNSEEN ? hand.top : ""];
    setAttribute(element, "class", `screen-seat back-${seat.back}${out ? " out" : hand.nertz <= 3 ? " close" : ""}`);
    setAttribute(top, "class", faceUp ? "card tile" : hand.nertz ? `back back-${seat.back}` : "screen-spot");
    if (faceUp) setAttribute(top, "data-card", faceUp);
    else delete top.dataset.card;
    drawNames(element, seat);
    fill(element, { note: noteFor(table, index), count: out ? "–" : hand.nertz, points: figure(livePoints(table, index)) });
  });
}

/** Every deck has a place for each suit, so that no pile ever moves. @param {Table} table @param {boolean} animated */
function drawFoundations(table, animated) {
  const [grid, decks] = [part("foundations"), table.seats.length - table.absent.length];
  const inColumns = decks <= DECKS_IN_COLUMNS;
  grid.style.setProperty("--columns", `${inColumns ? SUITS.length : decks}`);
  grid.style.setProperty("--rows", `${inColumns ? decks : SUITS.length}`);
  grid.classList.toggle("in-columns", inColumns);
  children(grid, SUITS.length * decks, () => make("span", "screen-spot", "")).forEach((place, index) => {
    const suit = SUITS[Math.floor(index / decks)];
    const pile = table.foundations.filter(({ top }) => top[1] === suit)[index % decks];
    setAttribute(place, "data-suit", suit);
    if (!pile) return place.replaceChildren();
    if (place.lastElementChild?.getAttribute("data-card") !== pile.top) land(place, pile, table.seats[pile.seat].back, animated);
  });
}

/** @param {HTMLElement} place @param {Foundation} pile @param {number} back @param {boolean} animated */
function land(place, { top, seat }, back, animated) {
  const card = make("span", `card tile back-${back}${rank(top) === 13 ? " done" : ""}`, "");
  Object.assign(card, { role: "img", ariaLabel: cardName(top) }).dataset.card = top;
  place.replaceChildren(...[...place.children].slice(-1), card);
  if (!animated) return;
  const [from, to] = [part("top", part("seats").children[seat]).getBoundingClientRect(), card.getBoundingClientRect()];
  const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) scale(${from.width / to.width})`;
  card.animate({ transform: [start, "none"], zIndex: [1, 1] }, FLIGHT);
}

/** Who is here before the match, and the scores after each round. @param {Table} table */
function drawList(table) {
  const result = table.results.at(-1);
  const [title, subtitle] = table.phase === "waiting" ? waitingHeadline(table) : headline(table, null);
  const order = [...table.seats.keys()].sort((a, b) => table.seats[b].total - table.seats[a].total);
  fill(root, { title, subtitle });
  show(part("columns"), result);
  root.classList.toggle("scored", Boolean(result));
  children(part("rows"), order.length, () => fromTemplate("row")).forEach((row, place) => {
    const index = order[place];
    const [seat, score] = [asPlayed(table.seats[index]), result?.absent?.includes(index) ? null : result?.scores[index]];
    setAttribute(part("back", row), "class", `back back-${seat.back}`);
    row.classList.toggle("winner", index === table.winner);
    drawNames(row, seat);
    fill(row, { note: noteFor(table, index), count: score?.left ?? "–", gained: score ? signed(score.points) : "–", points: figure(seat.total) });
  });
}

/** @param {Table} table */
function waitingHeadline({ size, seats }) {
  const free = size - seats.length;
  const room = [rulesName, ngettext("%(count)s free seat", "%(count)s free seats", free)].filter(Boolean).join(" · ");
  return [gettext("Who’s playing"), free === 0 ? gettext("Every seat is taken.") : room];
}

/** What changes with the time, or with the connection. */
function drawNotices() {
  const { table } = store;
  if (!table) return;
  const seconds = Math.max(Math.ceil((store.waitEnds - performance.now()) / 1000), 1);
  const banner = table.phase === "countdown" ? `${seconds}` : table.phase === "paused" ? gettext("Paused") : "";
  const stuck = typeof table.jam?.warning_ms === "number" ? gettext("Everybody is stuck. The stocks will turn.") : "";
  const nextRound = table.phase === "scores" && table.wait_ms !== null ? gettext("Next round in %(seconds)s", { seconds }) : "";
  fill(root, { banner, notice: store.online || table.ending ? stuck || nextRound : gettext("Reconnecting…") });
  show(part("banner"), banner);
}

/** @param {Table} table */
function roundLine({ round, rules, fixed_rounds, last_round, ending }) {
  if (!round || ending) return "";
  if (last_round) return gettext("Round %(round)s, the last", { round });
  if (fixed_rounds) return gettext("Round %(round)s of %(rounds)s", { round, rounds: rules.max_rounds });
  return gettext("Round %(round)s · playing to %(target)s", { round, target: rules.target });
}

store.subscribe((change) => {
  const { table } = store;
  if (change.type === "news") document.body.dispatchEvent(new CustomEvent(`nertz:${change.topic}`));
  if (!table || change.type === "news" || change.type === "beat" || (change.type === "move" && !change.card)) return;
  const inPlay = !table.ending && table.round > table.results.length;
  root.classList.toggle("in-play", inPlay);
  root.classList.toggle("crowded", table.seats.length > ROOMY_SEATS);
  fill(root, { round: roundLine(table) });
  if (inPlay) {
    drawSeats(table);
    drawFoundations(table, change.type === "move" && !STILL.matches);
  } else drawList(table);
  drawNotices();
});

if (root.dataset.socket) {
  const shutOut = () => {
    store.disconnected();
    if (!store.table?.ending) setTimeout(() => location.reload(), RELOAD_MS);
  };
  followRules(store, root.dataset.wording ?? "", ({ rules_name }) => {
    rulesName = rules_name;
    if (store.table?.phase === "waiting") drawList(store.table);
  });
  connect(root.dataset.socket, store, shutOut, { watch: true });
  setInterval(drawNotices, CLOCK_MS);
}
keepAwake(store, ["waiting", "countdown", "playing", "paused", "scores", "finished"]);
