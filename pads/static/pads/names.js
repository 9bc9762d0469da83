// The boxes for the names: Enter goes on to the next, and a reload keeps what was typed.

const boxes = [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(".pad-names input"))];
const DRAFT = `pad-names:${location.pathname}${location.search}`;

/** @type {string[]} */
const draft = JSON.parse(sessionStorage.getItem(DRAFT) ?? "[]");
for (const [at, box] of boxes.entries()) {
  box.value = draft[at] ?? box.value;
  box.addEventListener("input", () => sessionStorage.setItem(DRAFT, JSON.stringify(boxes.map(({ value }) => value))));
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !box.value || !boxes[at + 1]) return;
    event.preventDefault();
    boxes[at + 1].focus();
  });
}
boxes[0]?.form?.addEventListener("submit", () => sessionStorage.removeItem(DRAFT));
