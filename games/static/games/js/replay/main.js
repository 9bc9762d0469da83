// A replay: the real table, fed from a timeline instead of a socket.

import { language, pgettext } from "../../../site/words.js";
import { Board } from "../board.js";
import { fill, part, setAttribute, setText } from "../dom.js";
import { loadPreferences } from "../preferences.js";
import { Store } from "../store.js";
import { caption } from "./caption.js";
import { Timeline } from "./timeline.js";

/** A tab that was hidden goes on from where it was. */
const LONGEST_FRAME_MS = 250;

const config = JSON.parse(document.getElementById("config")?.textContent ?? "");
const root = part("replay");
const scrubber = /** @type {HTMLInputElement} */ (part("scrubber"));
const speed = /** @type {HTMLSelectElement} */ (part("speed"));
const seat = /** @type {HTMLSelectElement} */ (part("viewpoint"));
const link = /** @type {HTMLInputElement} */ (part("link"));

export const store = new Store();
const board = new Board(part("board"), store, loadPreferences(config, "signedIn" in root.dataset));
const timeline = new Timeline(store, config.snapshot, config.events);
const seconds = new Intl.NumberFormat(language, { minimumIntegerDigits: 2, minimumFractionDigits: 1 });
const clock = (/** @type {number} */ ms) => `${Math.floor(ms / 60000)}:${seconds.format(Math.floor((ms % 60000) / 100) / 10)}`;
let frame = 0;

function draw() {
  const time = clock(timeline.t);
  scrubber.value = `${timeline.t}`;
  setAttribute(scrubber, "aria-valuetext", time);
  setText(part("play-label"), frame ? pgettext("replay", "Pause") : pgettext("replay", "Play"));
  root.toggleAttribute("data-playing", Boolean(frame));
  // Read out at each step, but not at the speed of play.
  setAttribute(part("caption"), "aria-live", frame ? "off" : "polite");
  fill(root, { time, caption: caption(timeline.events[timeline.count - 1], config.snapshot.table.seats) });
}

function play() {
  if (timeline.finished) timeline.seek(0);
  let last = performance.now();
  frame = requestAnimationFrame(function tick() {
    const now = performance.now();
    timeline.advance(timeline.t + Math.min(now - last, LONGEST_FRAME_MS) * Number(speed.value));
    last = now;
    if (timeline.finished) return pause();
    frame = requestAnimationFrame(tick);
    draw();
  });
  draw();
}

function pause() {
  cancelAnimationFrame(frame);
  frame = 0;
  draw();
  keepMoment();
}

/** The address bar follows, so that a reload or the Back button returns to this moment. */
function keepMoment() {
  link.value = `${location.origin}${location.pathname}?seat=${store.viewpoint}&t=${Math.floor(timeline.t)}`;
  try {
    history.replaceState(null, "", link.value);
  } catch {
    // Safari refuses this when it is asked often, as by a held key.
  }
}

/** @param {1 | -1} direction */
function step(direction) {
  timeline.step(direction);
  pause();
}

/** @param {number} t */
function seek(t) {
  timeline.seek(t);
  if (frame) draw();
  else pause();
}

const toggle = () => (frame ? pause() : play());
/** @type {Record<string, () => void>} */
const KEYS = { " ": toggle, ArrowLeft: () => step(-1), ArrowRight: () => step(1), Home: () => seek(0), End: () => seek(timeline.end) };

part("play").onclick = toggle;
part("back-step").onclick = () => step(-1);
part("next-step").onclick = () => step(1);
part("copy").addEventListener("click", pause);
scrubber.oninput = () => seek(Number(scrubber.value));
seat.onchange = () => store.watch(Number(seat.value));
document.addEventListener("keydown", (event) => {
  const taken = /** @type {Element} */ (event.target).closest(event.key === " " ? "select, button" : "select");
  if (taken || event.altKey || event.ctrlKey || event.metaKey || !KEYS[event.key]) return;
  event.preventDefault();
  KEYS[event.key]();
});

const query = new URLSearchParams(location.search);
scrubber.max = `${timeline.end}`;
store.watch(config.seat);
store.subscribe(({ type }) => {
  if (board.grip.card) board.hold(null); // The card that a review pointed at
  if (type !== "view") return;
  seat.value = `${store.viewpoint}`;
  for (const anchor of root.querySelectorAll("a")) if (anchor.search) anchor.search = `?seat=${store.viewpoint}`;
  keepMoment();
});
if (query.has("t")) {
  seek(Math.max(Number(query.get("t")) || 0, 0));
  board.hold(query.get("card"), "selected");
} else play();
