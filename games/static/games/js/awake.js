// Keeps the screen on during a round, where the browser allows that.

/** @param {Store} store */
export function keepAwake(store) {
  /** @type {Promise<WakeLockSentinel | void> | undefined} */
  let lock;
  function update() {
    const wanted = !document.hidden && ["countdown", "playing"].includes(store.confirmed?.phase ?? "");
    if (wanted) lock ??= navigator.wakeLock?.request("screen").catch(() => {});
    else {
      lock?.then((held) => held?.release());
      lock = undefined;
    }
  }
  store.subscribe(update);
  document.addEventListener("visibilitychange", update);
}
