// A whole event's tables start at once, so a part of the page that is out of sight does not ask the server for news.

import "./countdown.js";

document.addEventListener("htmx:beforeRequest", (event) => {
  const { elt } = /** @type {CustomEvent} */ (event).detail;
  if (elt.matches(".event-waiting") && !elt.offsetParent) event.preventDefault();
});
