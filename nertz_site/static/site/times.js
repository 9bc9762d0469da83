// Puts each <time data-local> into the reader's own zone. With data-local="clock", it gives only the time of day.

import { language } from "./words.js";

/** The page's language, as the reader's country writes it if the browser names one. */
const locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;

document.addEventListener("htmx:load", showLocalTimes);
showLocalTimes();

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    if (time.dataset.local === undefined) continue;
    const dateStyle = time.dataset.local === "clock" ? undefined : "medium";
    time.textContent = new Date(time.dateTime).toLocaleString(locale, { dateStyle, timeStyle: "short" });
  }
}
