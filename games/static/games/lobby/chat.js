// The chat's lines. The log is fetched whole now and then, and each new line comes over the table's socket.

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);
/** @type {(type: string, listener: (event: any) => void) => void} */
const on = (type, listener) => document.body.addEventListener(type, listener);

/** The lines that have come while the log is being fetched, which it may lack. @type {string[] | null} */
let meanwhile = null;
let lastMessage = NaN;

on("nertz:chat", ({ detail }) => {
  const lines = detail?.lines ?? [];
  meanwhile?.push(...lines);
  add(lines);
});

// News that brings its lines needs no fetch.
on("htmx:confirm", (event) => event.detail.triggeringEvent?.detail?.lines && event.preventDefault());

on("htmx:beforeRequest", ({ target }) => {
  if (target.matches(".chat-live")) meanwhile = [];
});

on("htmx:afterRequest", ({ target }) => {
  if (!target.matches(".chat-live")) return;
  add(meanwhile ?? []);
  meanwhile = null;
});

/** @param {string[]} lines as HTML */
function add(lines) {
  const log = find(".chat-log ol");
  if (!log) return;
  for (const html of lines) {
    const line = /** @type {HTMLElement} */ (document.createRange().createContextualFragment(html).firstElementChild);
    const { message, user } = line.dataset;
    if (log.dataset.muted.split(" ").includes(user) || find(`[data-message="${message}"]`)) continue;
    log.querySelector("li:not([data-message])")?.remove();
    log.append(line);
    /** @type {any} */ (window).htmx.process(line);
    if (log.children.length > Number(log.dataset.most)) log.firstElementChild.remove();
  }
  announce(log.querySelectorAll("[data-message]"));
}

/** What was said before the page opened is no news. @param {HTMLElement[]} lines */
function announce(lines) {
  let newest = lastMessage || 0;
  for (const line of lines) {
    newest = Math.max(newest, Number(line.dataset.message));
    if (Number(line.dataset.message) > lastMessage) {
      const detail = { user: Number(line.dataset.user), text: line.querySelector("bdi")?.textContent };
      document.body.dispatchEvent(new CustomEvent("nertz:said", { detail }));
      find("#chat-news").textContent = line.querySelector("p")?.textContent;
    }
  }
  lastMessage = newest;
}
