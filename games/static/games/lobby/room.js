// The waiting room's, the chat's and their dialogs' share of the table page.
import { gettext } from "../../site/words.js";
import "./chat.js";
import "./presets.js";

/** @type {(selector: string) => any} */
const find = (selector) => document.querySelector(selector);
/** @type {(type: string, listener: (event: any) => void) => void} */
const on = (type, listener) => document.body.addEventListener(type, listener);
/** @type {(topic: string) => boolean} */
const tell = (topic) => document.body.dispatchEvent(new CustomEvent(`nertz:${topic}`));

/** Time to read why the page is about to change. */
const FOLLOW_MS = 1500;

const shown = new WeakMap();
let finished = false;

/** Updates of the table that change nothing in these parts. A crowd of watchers would fetch them at each. */
const QUIET_CAUSES = ["ready", "go", "voted", "warned", "rotated", "paused", "resumed"];

// What is out of sight catches up when it shows.
on("htmx:confirm", (event) => {
  const { triggeringEvent: trigger } = event.detail;
  if (trigger?.type === "nertz:result" && !finished) event.preventDefault();
  if (trigger?.type !== "nertz:table" || !event.target.matches(".room, .room *")) return;
  if (!event.target.getClientRects().length || QUIET_CAUSES.includes(trigger.detail.cause)) event.preventDefault();
});

on("nertz:table", ({ detail }) => (finished = detail.table.phase === "finished"));

// Swapping in the same again would only lose a press, or a place in the chat.
on("htmx:beforeSwap", ({ target, detail }) => {
  if (!target.matches(".room[hx-get], .room > [hx-get]")) return;
  if (shown.get(target) === detail.serverResponse) detail.shouldSwap = false;
  shown.set(target, detail.serverResponse);
});
on("nertz:chat", () => shown.delete(find(".chat-live"))); // it may have gained a line since

// Everybody moves on to the room's next table together. Going back should not lead here again.
on("htmx:afterSwap", ({ target }) => {
  const link = target.querySelector("[data-follow]");
  if (link) setTimeout(() => location.replace(link.href), FOLLOW_MS);
});

on("htmx:load", ({ target }) => {
  if (!target.matches(".room-dialog")) return;
  // A double press fetches it twice.
  if (find(".room-dialog[open]")) return target.remove();
  target.showModal();
  target.onclose = () => target.remove();
});

on("htmx:afterRequest", ({ detail: { xhr, requestConfig: { elt, formData } } }) => {
  if (xhr.getResponseHeader("HX-Trigger") !== "nertz:done") {
    if (elt.type === "checkbox") elt.checked = elt.defaultChecked;
    return;
  }
  elt.closest(".room-dialog")?.close();
  if (elt.name === "phrase") tell("spoke");
  if (elt.matches(".chat-form")) elt.text.value = elt.text.value.replace(formData.get("text"), "");
});

// A player needs their cards now; a watcher may go on typing a name.
on("nertz:table", ({ detail: { table, seat, cause } }) => {
  if (table.phase !== "countdown" || !table.seats[seat]) return;
  find(".room-dialog")?.close();
  if (cause === "dealt") find('[data-part="menu"]').close();
});

on("click", async ({ target }) => {
  if (target.matches("[data-closes-dialog]")) target.closest("dialog")?.close();
  if (target.matches("[data-opens-menu]")) find('[data-part="open-menu"]').click();
  const link = target.parentElement?.querySelector(".room-link");
  if (target.matches("[data-share-link]")) navigator.share({ text: gettext("Play Nertz with me!"), url: link.value }).catch(() => {});
  if (!target.matches("[data-copy-link]")) return;
  link.select();
  // A site on a home network is plain HTTP, where only the old command exists.
  if (!document.execCommand("copy")) await navigator.clipboard.writeText(link.value);
  target.textContent = gettext("Copied");
  setTimeout(() => (target.textContent = gettext("Copy")), 1500);
});

document.body.insertAdjacentHTML("beforeend", '<div class="room-toast" id="room-toast"></div>');
document.body.classList.toggle("can-share", Boolean(navigator.share));
