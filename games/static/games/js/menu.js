// The ⋯ menu, the help and the chat drawer.

import { part, show } from "./dom.js";

/** How long leaving waits for the server to hear of it. */
const LEAVE_MS = 1500;

const dialog = (/** @type {string} */ name) => /** @type {HTMLDialogElement} */ (part(name));

export function showKeys() {
  dialog("keys").showModal();
}

/** @param {Store} store @param {string} home */
export function mountMenu(store, home) {
  const menu = dialog("menu");
  // The seats' controls are one element, which lives in the scores panel and visits the menu.
  const seating = part("seating");
  const seatingHome = /** @type {HTMLElement} */ (seating.parentElement);
  let leaving = false;

  part("open-menu").onclick = () => {
    const table = store.confirmed;
    if (table?.phase !== "waiting" && table?.phase !== "finished") part("menu-seating").append(seating);
    menu.showModal();
  };
  menu.addEventListener("close", () => seatingHome.append(seating));
  for (const button of document.querySelectorAll("button[data-opens]")) {
    button.addEventListener("click", () => dialog(button.getAttribute("data-opens") ?? "").showModal());
  }
  for (const sheet of document.querySelectorAll("dialog")) {
    sheet.addEventListener("click", ({ target }) => {
      if (target === sheet || /** @type {HTMLElement} */ (target).closest("[data-close]")) sheet.close();
    });
  }

  /** The table is replaced in the history, since Back to it would take the seat again. */
  function leave() {
    leaving = true;
    store.send({ type: "leave" });
    setTimeout(() => location.replace(home), LEAVE_MS);
  }
  for (const link of document.querySelectorAll("[data-leave]")) {
    link.addEventListener("click", (event) => {
      const table = store.confirmed;
      if (!table || !store.inControl || table.phase === "finished") return;
      event.preventDefault();
      if (table.phase === "waiting" || table.coached) return leave();
      part("leaving").replaceChildren();
      document.body.dispatchEvent(new Event("nertz:leaving"));
      dialog("leave").showModal();
    });
  }
  part("really-leave").onclick = leave;
  store.subscribe(() => {
    if (!leaving || store.inControl) return;
    leaving = false;
    location.replace(home);
  });
}

/** @param {Store} store */
export function mountDrawer(store) {
  const [drawer, button] = [part("drawer"), part("open-chat")];
  /** @param {boolean} open */
  function toggle(open) {
    show(drawer, open);
    button.ariaExpanded = `${open}`;
    button.classList.remove("unread");
    (open ? drawer : button).focus();
    // A phone's keyboard would cover the quick phrases, so only a mouse gets the text box at once.
    if (open && matchMedia("(pointer: fine)").matches) /** @type {HTMLElement | null} */ (drawer.querySelector("[name=text]"))?.focus();
  }
  show(button, part("chat").children.length);
  button.onclick = () => toggle(Boolean(drawer.hidden));
  part("close-chat").onclick = () => toggle(false);
  drawer.onkeydown = ({ key }) => void (key === "Escape" && toggle(false));
  document.body.addEventListener("nertz:spoke", () => store.position && toggle(false));
  document.body.addEventListener("nertz:said", () => button.classList.toggle("unread", Boolean(drawer.hidden)));
}
