// Small comforts for every page. Each page works without them.

import { gettext } from "./words.js";

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  closeMenus(target.closest(".menu"));
  const button = target.closest("[data-copy]");
  if (button instanceof HTMLElement) copy(button);
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") closeMenus(null);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// For the offline page. Browsers have no workers on plain HTTP, and may refuse one in private browsing.
navigator.serviceWorker?.register("/service-worker.js").catch(() => {});

/** The browser's own name for a zone, which may be an older one, as Asia/Calcutta is. @param {string} [timeZone] */
function browsersNameFor(timeZone) {
  try {
    return Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
  } catch {
    return null; // a zone newer than the browser
  }
}

for (const select of document.querySelectorAll("[data-guess-zone]")) {
  const [zone, options] = [browsersNameFor(), [...select.querySelectorAll("option")]];
  const own = options.find(({ value }) => value === zone) ?? options.find(({ value }) => browsersNameFor(value) === zone);
  if (own) own.selected = true;
}

/** @param {Element | null} except */
function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (menu !== except) menu.removeAttribute("open");
  }
}

/** Copies the field whose id the button names. @param {HTMLElement} button */
async function copy(button) {
  const field = document.getElementById(button.dataset.copy ?? "");
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return;
  field.select();
  // A site on a home network is plain HTTP, where only the old command exists.
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  if (!copied && !document.execCommand("copy")) return;
  const label = (button.dataset.label ??= button.textContent ?? "");
  button.textContent = gettext("Copied");
  setTimeout(() => (button.textContent = label), 1500);
}
