// Puts each <time data-local> into the reader's own zone. With data-local="clock", it gives only the time of day.

document.addEventListener("htmx:load", showLocalTimes);
showLocalTimes();

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    if (time.dataset.local === undefined) continue;
    const dateStyle = time.dataset.local === "clock" ? undefined : "medium";
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle, timeStyle: "short" });
  }
}
