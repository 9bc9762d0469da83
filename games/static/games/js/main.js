// The live table: puts the parts together.

import { gettext } from "../../site/words.js";
import { keepAwake } from "./awake.js";
import { Board } from "./board.js";
import { commentate, toast } from "./commentary.js";
import { fill, make, part } from "./dom.js";
import { mountHud } from "./hud.js";
import { listenToKeys } from "./keyboard.js";
import { evenOut } from "./line.js";
import { mountDrawer, mountMenu, showKeys } from "./menu.js";
import { Player } from "./player.js";
import { listenToPointers } from "./pointer.js";
import { bindPreferences, loadPreferences, savePreferences } from "./preferences.js";
import { connect } from "./socket.js";
import { Sound } from "./sound.js";
import { Store, peopleAt } from "./store.js";
import { followRules } from "./wording.js";

/** A page that is shut out before it ever saw the table waits this long, so that it cannot reload in a loop. */
const RELOAD_MS = 5000;

/** @type {Config} */
const config = JSON.parse(document.getElementById("config")?.textContent ?? "");
const root = part("table");
const signedIn = "signedIn" in root.dataset;
const preferences = loadPreferences(config, signedIn);
const sound = new Sound(preferences);

export const store = new Store();
export const board = new Board(part("board"), store, preferences);
const player = new Player(store, board, () => sound.play("miss"));

listenToPointers(player);
listenToKeys(player, showKeys);
mountHud(root, board, sound);
mountMenu(store, config.home);
mountDrawer(store);
commentate(store, sound);
keepAwake(store);
followRules(store, config.wording_url, ({ rules_name, rules_text }) => {
  fill(root, { "table-name": rules_name, "rules-name": rules_name, "rules-line": rules_text.join(" · ") });
  part("rules").replaceChildren(...rules_text.map((text) => make("li", "", text)));
});
bindPreferences(part("preferences"), preferences, (change) => {
  board.draw(false);
  savePreferences(config, signedIn, preferences, change).catch(() => toast(gettext("That setting could not be saved, so it holds only for now.")));
});

// The parts of the page that the server renders follow the table by these events.
const tell = (/** @type {string} */ topic, detail = {}) => document.body.dispatchEvent(new CustomEvent(`nertz:${topic}`, { detail }));
store.subscribe((change) => {
  if (change.type === "news") tell(change.topic, change);
  if (change.type === "snapshot" || change.type === "update") {
    tell("table", { table: change.table, seat: store.seat, cause: change.type === "update" ? change.cause : "snapshot" });
    if (store.confirmed?.phase === "finished") tell("result");
  }
});
document.body.addEventListener("nertz:said", (event) => {
  const { user, text } = /** @type {CustomEvent} */ (event).detail;
  store.confirmed?.seats.forEach((seat, index) => {
    const speaker = peopleAt(seat).find((person) => person.user === user);
    if (speaker) board.seats.say(index, seat.pair ? `${speaker.name}: ${text}` : text);
  });
});

/** @type {Promise<void> | undefined} */
let sharing;
store.subscribe(({ type }) => {
  if ((type === "snapshot" || type === "update") && store.partner) sharing ??= import("./partner.js").then(({ shareGrip }) => shareGrip(board));
});

connect(config.socket, store, () => {
  store.disconnected();
  if (store.confirmed?.phase !== "finished") setTimeout(() => location.reload(), store.confirmed ? 0 : RELOAD_MS);
});
evenOut(store);
