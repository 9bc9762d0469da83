// Keeps the scores on the page current, for the keeper and for those who follow.

/** @type {(name: string) => HTMLElement} */
export const part = (name) => /** @type {HTMLElement} */ (document.querySelector(`[data-part="${name}"]`));

export const { address = "", follows: padId = "" } = /** @type {HTMLElement} */ (document.querySelector(".pad")).dataset;

const RETRY_MS = 5000;
let retry = 0;

/** Shows the server's sheet, unless a newer one has overtaken it. @param {string} html */
export function show(html) {
  const sheet = new DOMParser().parseFromString(html, "text/html").querySelector("[data-part=sheet]");
  if (!(sheet instanceof HTMLElement) || Number(sheet.dataset.revision) <= Number(part("sheet").dataset.revision)) return;
  const hadFocus = part("sheet").contains(document.activeElement);
  part("sheet").replaceWith(sheet);
  part("said").textContent = part("headline").innerText;
  document.body.dispatchEvent(new Event("pad:shown"));
  if (hadFocus) /** @type {HTMLElement | null} */ (sheet.querySelector(".pad-next .button"))?.focus({ preventScroll: true });
}

export async function refresh() {
  clearTimeout(retry);
  try {
    const response = await fetch(`${address}sheet/`);
    if (response.ok) return show(await response.text());
    if (response.status === 404) return location.reload(); // It was deleted, or has moved to a club.
  } catch {
    // No signal.
  }
  retry = setTimeout(refresh, RETRY_MS);
}

for (const news of ["nertz:pad", "nertz:connected"]) document.body.addEventListener(news, refresh);
