// Keeps the screen on during a round, where the browser allows that.

/** @param {Store} store @param {Phase[]} [phases] those in which it stays on */
export function keepAwake(store, phases = ["countdown", "playing"]) {
  /** @type {Promise<WakeLockSentinel | void> | undefined} */
  let lock;
  let wanted = false;

  function ask() {
    if (!wanted || lock) return;
    const forget = () => void (lock === asked && (lock = undefined));
    const asked = navigator.wakeLock?.request("screen").then((held) => Object.assign(held, { onrelease: forget }), forget);
    lock = asked;
  }

  function update() {
    const before = wanted;
    wanted = !document.hidden && phases.some((phase) => phase === store.confirmed?.phase);
    if (wanted === before) return;
    lock?.then((held) => held?.release());
    lock = undefined;
    ask();
  }

  store.subscribe(update);
  document.addEventListener("visibilitychange", update);
  // WebKit refuses the lock outside a gesture, and any browser may take it back.
  for (const type of ["pointerup", "keydown"]) addEventListener(type, ask);
}
