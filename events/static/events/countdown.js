// Counts down each element with data-ms-left, from when it came. A wrong clock on the device does no harm.

/** @type {WeakMap<Element, number>} */
const ends = new WeakMap();

function tick() {
  for (const clock of document.querySelectorAll("[data-ms-left]")) {
    const end = ends.get(clock) ?? Date.now() + Number(clock.getAttribute("data-ms-left"));
    ends.set(clock, end);
    const seconds = Math.max(0, Math.ceil((end - Date.now()) / 1000));
    const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    if (clock.textContent !== text) clock.textContent = text;
  }
}

tick();
setInterval(tick, 250);
