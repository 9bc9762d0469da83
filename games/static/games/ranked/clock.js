// Counts on from the wait that the server had counted when it sent the page.

const clock = document.getElementById("queue-clock");
const joinedAt = Date.now() - Number(clock?.dataset.waitedMs);

function tick() {
  const seconds = Math.floor((Date.now() - joinedAt) / 1000);
  if (clock) clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

tick();
setInterval(tick, 250);
