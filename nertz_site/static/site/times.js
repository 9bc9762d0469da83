// Puts each <time data-local> into the reader's own zone. With data-local="clock", it gives only the time of day,
// and with data-local="weekday", it names the day of the week in place of the year.

import { language } from "./words.js";

/** The page's language, as the reader's country writes it if the browser names one. */
const locale = navigator.languages.find((tag) => tag.split("-")[0] === language) ?? language;

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const STYLES = {
  "": { dateStyle: "medium", timeStyle: "short" },
  clock: { timeStyle: "short" },
  weekday: { weekday: "long", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" },
};

document.addEventListener("htmx:load", showLocalTimes);
showLocalTimes();

function showLocalTimes() {
  for (const time of document.querySelectorAll("time")) {
    if (time.dataset.local === undefined) continue;
    const text = new Date(time.dateTime).toLocaleString(locale, STYLES[time.dataset.local]);
    // "5:00 p.m." shares its last period with a sentence that it ends.
    time.textContent = time.nextSibling?.textContent?.startsWith(".") ? text.replace(/\.$/, "") : text;
  }
}
