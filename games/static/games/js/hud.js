// Everything around the cards: the bar, the notice, and the panel of each phase.

import { gettext } from "../../site/words.js";
import { figure, fill, make, part, setAttribute, setText, show, signed } from "./dom.js";
import { awaited, celebrate, drawScores, targetOf } from "./scores.js";
import { role } from "./seats.js";

/** @type {Record<number, string>} */
const CLOSINGS = { 4409: gettext("You have too many tabs open. Close one."), 4507: gettext("The site is full. Trying again…") };

const seconds = (/** @type {number} */ end) => Math.max(Math.ceil((end - performance.now()) / 1000), 1);

/** @param {HTMLElement} root @param {Board} board @param {import("./sound.js").Sound} sound */
export function mountHud(root, board, sound) {
  const { store } = board;
  const panels = /** @type {HTMLElement[]} */ ([...root.querySelectorAll("[data-panel]")]);
  const [status, stuck, notice, scores] = ["status", "stuck", "notice", "scores"].map((name) => part(name, root));
  let shownPanel = "";
  let rounds = 0;
  let ticker = 0;

  for (const type of /** @type {const} */ (["stuck", "ready", "pause", "resume", "claim"])) {
    for (const button of root.querySelectorAll(`[data-send="${type}"]`)) button.addEventListener("click", () => store.send({ type }));
  }

  store.subscribe(({ type }) => {
    const table = store.confirmed;
    if (type === "flip" || type === "play") return;
    if (table && ["snapshot", "update", "view"].includes(type)) drawPanels(table, type === "update");
    if (table) drawBar(table);
    drawClocks();
  });

  /** @param {Table} table */
  function drawBar(table) {
    const { seat, viewpoint } = store;
    const hand = table.hands[viewpoint];
    const live = hand && (seat === null || store.hasCards) && table.results.length < table.round && table.phase !== "countdown";
    const [target, { max_rounds }] = [targetOf(table), table.rules];
    const total = figure(table.seats[seat ?? viewpoint]?.total ?? 0);
    fill(status, {
      round: max_rounds <= 10 && table.round <= max_rounds ? gettext("%(number)s of %(total)s", { number: table.round, total: max_rounds }) : table.round,
      standing: target ? `${total} / ${target}` : total,
      running: live ? signed(hand.points) : "",
    });
    show(part("table-name", status), !hand);
    show(part("round-box", status), hand);
    show(part("standing-box", status), hand);
    show(part("running-box", status), live);
    const { may_vote = [], votes = [] } = table.jam ?? {};
    const people = table.seats.filter((other, index) => other.connection && !table.absent.includes(index)).length;
    show(stuck, store.hasCards && table.phase === "playing" && !table.coached);
    stuck.toggleAttribute("disabled", !store.inControl || !may_vote.includes(viewpoint) || votes.includes(viewpoint));
    setText(stuck, votes.length ? gettext("Stuck %(votes)s/%(people)s", { votes: votes.length, people }) : gettext("Stuck"));
  }

  /** @param {Table} table @param {boolean} live whether this has just happened */
  function drawPanels(table, live) {
    const { seat, me, inControl } = store;
    const { phase } = table;
    const name = phase === "waiting" && table.must_confirm ? "confirm" : phase === "finished" ? "scores" : phase;
    const changed = name !== shownPanel;
    shownPanel = name;
    setAttribute(root, "data-phase", phase);
    for (const panel of panels) show(panel, panel.dataset.panel === name);
    board.element.inert = !["playing", "countdown"].includes(phase);
    show(part("pause"), table.can_pause && inControl && ["playing", "countdown"].includes(phase));
    show(part("resume"), table.can_pause && inControl);
    show(part("ready"), phase === "scores" && inControl && !me?.ready && !me?.sits_out);
    show(part("confirm"), inControl && !me?.ready);
    show(part("watching"), !store.hasCards && phase !== "waiting" && phase !== "finished");
    show(part("between"), phase === "scores");
    show(part("after"), phase === "finished");
    fill(root, { pauser: whyPaused(table, seat) });
    if (name === "scores") drawScores(scores, table, seat);
    if (name === "confirm") {
      part("confirmed").replaceChildren(...table.seats.map((other) => make("li", other.ready || other.bot ? "ready" : "", readiness(other))));
    }
    const hero = table.winner ?? (table.verdict?.placed ? null : (table.results.at(-1)?.caller ?? null));
    if (live && table.results.length > rounds && hero !== null && !board.element.classList.contains("still")) {
      celebrate(part("confetti"), table.seats[hero].back);
    }
    rounds = table.results.length;
    // The focus goes to a heading and not a button, which a last frantic Space would press.
    if (changed && !document.activeElement?.closest(".drawer, dialog")) {
      /** @type {HTMLElement | null} */ (root.querySelector(`[data-panel="${name}"] h2[tabindex]`))?.focus({ preventScroll: true });
    }
  }

  function drawClocks() {
    const table = store.confirmed;
    const [text, claimable] = noticeFor(store);
    show(notice, text);
    setText(part("notice-text", notice), text);
    show(part("claim", notice), claimable);
    clearTimeout(ticker);
    if (!table) return;
    const left = seconds(store.waitEnds);
    if (table.phase === "countdown") {
      const numeral = part("numeral");
      if (numeral.textContent !== `${left}`) {
        numeral.replaceChildren(make("span", "", `${left}`));
        sound.play("tick");
      }
    } else if (table.phase !== "playing") {
      const deal = table.wait_ms === null ? "" : gettext("The deal is in %(seconds)s s.", { seconds: left });
      const confirm = table.wait_ms === null ? "" : gettext("%(seconds)s s left to confirm", { seconds: left });
      fill(root, { awaited: awaited(table, store.user), "deal-clock": deal, "confirm-clock": confirm });
    }
    if (table.wait_ms !== null || typeof table.jam?.warning_ms === "number") ticker = setTimeout(drawClocks, 100);
  }
}

/** @param {Seat} seat */
function readiness(seat) {
  const name = seat.bot ? `${seat.name} (${role(seat)})` : seat.name;
  return seat.ready || seat.bot ? gettext("%(name)s: ready", { name }) : gettext("%(name)s: not ready yet", { name });
}

/** @param {Table} table @param {number | null} me */
function whyPaused({ paused_by, seats }, me) {
  if (paused_by === null) return gettext("The game goes on when a player comes back.");
  if (paused_by === me && !seats[me].pair) return gettext("You paused the game. The cards are hidden until it goes on.");
  return gettext("%(name)s paused the game. The cards are hidden until it goes on.", { name: seats[paused_by].name });
}

/** The most pressing thing to say, and whether the seat can be taken back. @param {Store} store @returns {[string, boolean?]} */
function noticeFor({ confirmed: table, online, closeCode, me, inControl, botsPaused, warningEnds }) {
  if (table?.phase === "finished") return [""];
  if (!online) return [CLOSINGS[closeCode] ?? gettext("Reconnecting…")];
  if (me && !inControl) {
    return [me.connection ? gettext("You are playing in another tab.") : me.bot ? gettext("A bot is playing your seat.") : gettext("You have left your seat."), true];
  }
  if (table?.phase === "playing" && typeof table.jam?.warning_ms === "number") {
    const left = { seconds: seconds(warningEnds) };
    if (table.jam.jams >= 2) return [gettext("Everybody is stuck. The stocks rotate, or the round ends, in %(seconds)s…", left)];
    return [gettext("Everybody is stuck. The stocks rotate in %(seconds)s…", left)];
  }
  return [botsPaused ? gettext("The bots are paused while the server recovers.") : ""];
}
