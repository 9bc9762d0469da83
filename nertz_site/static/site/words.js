// The reader's words, from Django's JavaScript catalog. A page in English loads none.
// makemessages finds these functions by their names, so call them with literal strings.

/** @typedef {Record<string, string | number>} Values what stands for each %(name)s */

const catalog = /** @type {any} */ (globalThis).django;

export const language = document.documentElement.lang;

/** @type {(text: string, values?: Values) => string} */
export const interpolate = (text, values = {}) => text.replace(/%\((\w+)\)s/g, (place, name) => String(values[name] ?? place));

/** @type {(text: string, values?: Values) => string} */
export const gettext = (text, values) => interpolate(catalog?.gettext(text) ?? text, values);

/** @type {(context: string, text: string, values?: Values) => string} */
export const pgettext = (context, text, values) => interpolate(catalog?.pgettext(context, text) ?? text, values);

/** The number is also the value of %(count)s. @type {(one: string, many: string, count: number, values?: Values) => string} */
export const ngettext = (one, many, count, values) =>
  interpolate(catalog?.ngettext(one, many, count) ?? (count === 1 ? one : many), { count, ...values });
