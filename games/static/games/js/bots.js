// Bots' names in the reader's language. The socket has them in English, as games/bots/levels.py makes them.

import { gettext, interpolate } from "../../site/words.js";

/** @type {Record<string, string>} */
const TITLES = {
  Snail: gettext("%(name)s the Snail"),
  Tortoise: gettext("%(name)s the Tortoise"),
  Panda: gettext("%(name)s the Panda"),
  Penguin: gettext("%(name)s the Penguin"),
  Frog: gettext("%(name)s the Frog"),
  Rabbit: gettext("%(name)s the Rabbit"),
  Cat: gettext("%(name)s the Cat"),
  Owl: gettext("%(name)s the Owl"),
  Fox: gettext("%(name)s the Fox"),
  Cheetah: gettext("%(name)s the Cheetah"),
};

/** @template {{name: string}} Bot @param {Bot} bot @returns {Bot} */
function renamed(bot) {
  const [name, animal] = bot.name.split(" the ");
  return Object.hasOwn(TITLES, animal) ? { ...bot, name: interpolate(TITLES[animal], { name }), given_name: name } : bot;
}

/** @param {Table} table @returns {Table} */
export function withBotsNamed(table) {
  const seats = table.seats.map((seat) => (seat.user === null ? { ...renamed(seat), played_as: seat.played_as && renamed(seat.played_as) } : seat));
  return { ...table, seats };
}
