// Lets a time be typed in the reader's own zone: shows the form's time in it, and tells the server which zone that is.

document.addEventListener("htmx:load", useOwnZone);
useOwnZone();

function useOwnZone() {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  for (const input of document.querySelectorAll("input")) {
    const { moment } = input.dataset;
    if (moment === undefined || !zone) continue;
    input.form?.querySelector("[name=zone]")?.setAttribute("value", zone);
    if (moment) input.value = onOwnClock(new Date(moment));
    input.dataset.moment = ""; // from now on it holds what the reader chose
  }
}

/** As a datetime-local field takes it. @param {Date} date */
function onOwnClock(date) {
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
