// The keys, which go by position on the keyboard.

import { part } from "./dom.js";

/** @type {Record<string, string>} */
const PILES = { KeyQ: "nertz", KeyW: "waste" };
for (let index = 0; index < 6; index++) PILES[`Digit${index + 1}`] = PILES[`Numpad${index + 1}`] = `w${index}`;

/** @param {Player} player @param {() => void} showKeys */
export function listenToKeys(player, showKeys) {
  const { board, store } = player;
  /** A dialog hands the focus back to the button that opened it, which is not what the next Enter is meant for. */
  let handedBack = false;

  /** @param {KeyboardEvent} event @param {HTMLElement} target @returns {(() => void) | undefined} */
  function actionFor({ code, key, shiftKey }, target) {
    const { selected } = player;
    const pile = key === "Enter" && "mine" in target.dataset ? target.dataset.pile : PILES[code];
    if (key === "?") return showKeys;
    if (!store.position) {
      const button = [part("ready"), part("confirm"), part("resume")].find((button) => button.offsetParent);
      return key === "Enter" && button && (handedBack || !target.closest("a, button, summary")) ? () => button.click() : undefined;
    }
    if (code === "Space") return () => player.flip();
    if (code === "KeyS") return () => part("stuck").click();
    if (pile && selected && /^w\d/.test(pile) && !(shiftKey && player.cardsOf(pile).includes(selected))) return () => player.place(pile);
    if (pile && shiftKey) return () => board.hold(player.cardsOf(pile).at(-1) ?? null, "selected");
    if (pile) return () => player.playPile(pile);
    if (!selected) return;
    if (code === "KeyF") return () => player.place("f");
    if (key === "Escape") return () => board.hold(null);
    if (key === "ArrowUp" || key === "ArrowDown") {
      const run = store.table?.rules.move_runs && store.position.hand.work.find((cards) => cards.includes(selected));
      return () => run && board.hold(run[run.indexOf(selected) + (key === "ArrowUp" ? -1 : 1)] ?? selected, "selected");
    }
  }

  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.closest("dialog, .drawer")) handedBack = true;
  });
  addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.key === "Tab") handedBack = false;
    const busy = target.closest("input, textarea, select, dialog, .drawer");
    const action = !busy && !event.ctrlKey && !event.metaKey && !event.altKey && actionFor(event, target);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat) action();
  });
}
