// Sends every form, plain or htmx, so that a tap acts once, an old page's token is current, and a failure is told
// while the page and what was typed stay. accounts/once.py is the server's half.

import { gettext } from "./words.js";

const DOUBLE_TAP_MS = 500;
const PATIENCE_MS = 30_000;
const NO_ANSWER = gettext("The site did not answer. Check your connection, then try again.");
const OFFLINE = gettext("You are offline. Try again when you are back online.");
const FAILED = gettext("That did not work. Please try again in a moment.");

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** A log-in in another tab changes the token, so the cookie's is the one to send. */
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";

// Plain forms

let pageKey = newKey();

// On the window, so that htmx, and any question before sending, have had their turn.
addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const { once, csrfmiddlewaretoken: token } = /** @type {Record<string, any>} */ (form.elements);
  if (event.defaultPrevented || !once) return;
  event.preventDefault();
  // One at a time, or a visitor who tapped two buttons would become two guests.
  if (document.querySelector("form[aria-busy]")) return;
  once.value = pageKey;
  token.value = csrfToken() || token.value;
  form.setAttribute("aria-busy", "true");
  clearFailure();
  await send(form, /** @type {HTMLButtonElement | null} */ (event.submitter)).catch(showNoAnswer);
  form.removeAttribute("aria-busy");
});

/** @param {HTMLFormElement} form @param {HTMLButtonElement | null} button */
async function send(form, button) {
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  const fields = new FormData(form);
  if (button?.name) fields.append(button.name, button.value);
  const hasFile = form.enctype === "multipart/form-data";
  const response = await fetch(address, {
    method: "POST",
    headers: { "Nertz-Form": "1" },
    body: hasFile ? fields : new URLSearchParams(/** @type {any} */ (fields)),
    signal: hasFile ? null : AbortSignal.timeout?.(PATIENCE_MS),
  });
  const next = response.headers.get("Location");
  if (next) goTo(new URL(next, response.url));
  else if (response.ok) showAnswer(form, button, address);
  else showRefusal(await response.text());
}

/** @param {URL} url */
function goTo(url) {
  const samePage = url.pathname + url.search === location.pathname + location.search;
  location.assign(url);
  if (samePage && url.hash) location.reload(); // or the browser would only scroll
}

/**
 * The answer is a page, such as the form with its errors. Only the browser can show one properly, so it sends the same
 * again, and gets the server's copy.
 * @param {HTMLFormElement} form @param {HTMLButtonElement | null} button @param {string} address
 */
function showAnswer(form, button, address) {
  const pressed = Object.assign(document.createElement("input"), { type: "hidden", name: button?.name ?? "", value: button?.value ?? "" });
  const usual = form.getAttribute("action") ?? "";
  form.append(pressed);
  form.setAttribute("action", address);
  HTMLFormElement.prototype.submit.call(form);
  form.setAttribute("action", usual);
  pressed.remove();
}

// htmx

/** The last thing that a tap sent. It is `settled` once it has worked and the page is staying. */
let last = { request: "", key: "", at: 0, settled: true, failed: false };

/** @type {(type: string, listener: (detail: any, event: Event) => void) => void} */
const on = (type, listener) => document.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail, event));
/** Not a poll or a nudge, which repeats on purpose and catches up by itself. @param {Event | undefined} event */
const isTap = (event) => ["click", "submit", "change"].includes(event?.type ?? "");
/** @param {{elt: Element, path: string}} detail */
const requestOf = ({ elt, path }) => path + JSON.stringify(/** @type {any} */ (window).htmx.values(elt));

on("htmx:confirm", (detail, event) => {
  if (detail.verb !== "post" || !isTap(detail.triggeringEvent) || requestOf(detail) !== last.request || last.failed) return;
  if (!last.settled || detail.triggeringEvent.timeStamp < last.at + DOUBLE_TAP_MS) event.preventDefault();
});

on("htmx:configRequest", (detail) => {
  detail.headers["X-CSRFToken"] = csrfToken() || detail.headers["X-CSRFToken"];
  delete detail.parameters.csrfmiddlewaretoken;
  delete detail.parameters.once;
  if (!isTap(detail.triggeringEvent)) return;
  clearFailure();
  detail.timeout = PATIENCE_MS;
  if (detail.verb !== "post") return;
  // What failed may have arrived all the same, so another try keeps its key.
  const request = requestOf(detail);
  const key = last.failed && request === last.request ? last.key : newKey();
  detail.parameters.once = key;
  detail.tap = { request, key, at: detail.triggeringEvent.timeStamp, settled: false, failed: false };
});

on("htmx:beforeSend", ({ xhr, requestConfig: { tap, triggeringEvent } }) => {
  if (!isTap(triggeringEvent)) return;
  last = tap ?? last;
  // Not htmx's own events, which are lost when a nudge has replaced the button meanwhile.
  xhr.addEventListener("loadend", () => {
    const failed = xhr.status === 0 || xhr.status >= 400;
    const leaving = xhr.getResponseHeader("HX-Redirect") || xhr.getResponseHeader("HX-Refresh");
    if (tap) Object.assign(tap, { failed, settled: !leaving });
    if (xhr.status >= 400) showRefusal(xhr.responseText);
  });
  for (const type of ["error", "timeout"]) xhr.addEventListener(type, showNoAnswer);
});

// A refresh that found the site busy is tried again, since no other nudge may come.
on("htmx:afterRequest", ({ xhr, elt, requestConfig: { verb, path, triggeringEvent } }) => {
  if (xhr.status !== 503 || verb !== "get" || isTap(triggeringEvent)) return;
  const wait = 1000 * (Number(xhr.getResponseHeader("Retry-After")) || 5) * (1 + Math.random());
  setTimeout(() => elt.isConnected && /** @type {any} */ (window).htmx.ajax(verb, path, { source: elt }), wait);
});

// After Back, a tap is a new one.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  pageKey = newKey();
  last.request = "";
  clearFailure();
});

// Failures

// A long form that comes back with a mistake opens at it, since on a phone it may lie below the screen.
document.querySelector("main .errorlist")?.scrollIntoView({ block: "center" });

function showNoAnswer() {
  showFailure(navigator.onLine ? NO_ANSWER : OFFLINE);
}

/** The site's error pages give their reason in the lead. @param {string} page */
function showRefusal(page) {
  const reason = new DOMParser().parseFromString(page, "text/html").querySelector("main .lead")?.textContent;
  showFailure(reason || FAILED);
}

/** @param {string} text */
function showFailure(text) {
  clearFailure();
  const notice = Object.assign(document.createElement("div"), { className: "form-failure", textContent: text, onclick: clearFailure });
  notice.setAttribute("role", "alert");
  // A dialog covers the rest of the page.
  (document.querySelector("dialog[open]") ?? document.body).append(notice);
}

function clearFailure() {
  document.querySelector(".form-failure")?.remove();
}
