// A table's rules in the reader's language. The socket has them in English, so any other page asks the server.

import { language } from "../../site/words.js";

/** Calls `show` whenever the rules change. @param {Store} store @param {string} address @param {(wording: Wording) => void} show */
export function followRules(store, address, show) {
  let latest = "";
  store.subscribe(async ({ type }) => {
    if (type !== "snapshot" && type !== "update") return;
    const table = store.confirmed;
    const rules = `${table?.rules_name} ${table?.rules_text}`;
    if (!table || rules === latest) return;
    latest = rules;
    const wording = language === "en" ? table : await fetch(address).then((answer) => answer.json()).catch(() => table);
    if (rules === latest) show(wording);
  });
}
