// Keeps a form's preset and its house rules in step.

document.addEventListener("change", ({ target }) => {
  const box = target instanceof Element && target.closest("[data-presets]");
  if (!(box instanceof HTMLElement)) return;
  const presets = JSON.parse(box.dataset.presets ?? "");
  const [preset, ...fields] = /** @type {NodeListOf<HTMLInputElement>} */ (box.querySelectorAll("[name]"));
  /** @type {(name: string, field: HTMLInputElement) => string} */
  const valueIn = (name, field) => presets[name].values[field.name.replace(/.*-/, "")];
  if (target !== preset) {
    preset.value = Object.keys(presets).find((name) => fields.every((f) => f.value === valueIn(name, f))) ?? "";
  } else if (preset.value) {
    for (const field of fields) field.value = valueIn(preset.value, field);
  } else {
    box.querySelector("details")?.setAttribute("open", "");
  }
  box.querySelector(".help")?.replaceChildren(presets[preset.value]?.text ?? "");
});
