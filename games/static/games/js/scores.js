// The end of a round and of the match, on the markup of templates/games/table/scores.html.

import { gettext, language, ngettext } from "../../site/words.js";
import { figure, fill, fromTemplate, make, part, show, signed } from "./dom.js";
import { headline } from "./headline.js";
import { asPlayed, identify, role } from "./seats.js";
import { peopleAt } from "./store.js";

const CONFETTI = 28;
const LIST = new Intl.ListFormat(language);
/** Few players average more than this in a round. */
const GOOD_ROUND = 26;

/** The score to play to, or null if the match will run out of rounds first. @param {Table} table */
export const targetOf = ({ fixed_rounds, rules }) => (fixed_rounds || rules.target > GOOD_ROUND * rules.max_rounds ? null : rules.target);

/** Says who is not ready. @param {Table} table @param {number | null} user */
export function awaited(table, user) {
  const late = table.seats.flatMap((seat) => (seat.ready || seat.bot || seat.sits_out ? [] : peopleAt(seat))).filter((one) => !one.ready && !("gone" in one && one.gone));
  if (late.length > 2) return ngettext("Waiting for %(count)s player.", "Waiting for %(count)s players.", late.length);
  const others = late.filter((one) => one.user !== user).map(({ name }) => name);
  if (others.length < late.length) return others.length ? gettext("Waiting for you and %(name)s.", { name: others[0] }) : gettext("Waiting for you.");
  return others.length ? gettext("Waiting for %(names)s.", { names: LIST.format(others) }) : "";
}

/** @param {HTMLElement} panel @param {Table} table @param {number | null} me */
export function drawScores(panel, table, me) {
  const result = table.results.at(-1);
  const [title, subtitle] = headline(table, me);
  const [target, { penalty }] = [targetOf(table), table.rules];
  fill(panel, { title, subtitle, target: target ? gettext("of %(target)s", { target }) : "", penalty: penalty ? gettext("−%(penalty)s each", { penalty }) : "" });
  show(part("sums", panel), result);
  if (!result) return;
  panel.classList.toggle("no-bonus", !result.scores.some((score) => score.bonus));
  const goal = target ?? Math.max(1, ...table.seats.map((seat) => seat.total));
  // A seat that takes no place comes after all that do.
  const place = (/** @type {number} */ seat) => table.verdict?.places[seat] ?? table.seats.length + 1;
  const order = [...table.seats.keys()].sort((a, b) => place(a) - place(b) || table.seats[b].total - table.seats[a].total);
  const rows = order.map((index) => {
    const [seat, score, row] = [asPlayed(table.seats[index]), result.scores[index], fromTemplate("score")];
    const ready = table.phase === "scores" && seat.ready && !seat.bot;
    identify(row, seat);
    fill(row, {
      note: [index === result.caller && gettext("Nertz!"), role(seat), ready && gettext("ready"), newcomer(seat)].filter(Boolean).join(" · "),
      played: signed(score.played),
      left: score.left,
      cost: score.left && penalty ? `(${signed(-penalty * score.left)})` : "",
      bonus: score.bonus ? signed(score.bonus) : "",
      points: signed(score.points),
      total: figure(seat.total),
    });
    if (result.absent?.includes(index)) fill(row, { played: "", left: "", points: "–" });
    row.classList.toggle("mine", index === me);
    row.style.setProperty("--share", `${Math.min(Math.max(seat.total / goal, 0), 1) * 100}%`);
    return row;
  });
  part("rows", panel).replaceChildren(...rows);
}

/** Who comes to this seat at the next deal. @param {Seat} seat */
function newcomer({ successor: name, user }) {
  return name && (user === null ? gettext("%(name)s takes over", { name }) : gettext("%(name)s joins", { name }));
}

/** Throws the cards of one deck into the air. @param {HTMLElement} layer @param {number} back */
export function celebrate(layer, back) {
  for (let index = 0; index < CONFETTI; index++) {
    const card = layer.appendChild(make("i", `confetti back back-${back}`, ""));
    const angle = (index / CONFETTI) * 2 * Math.PI;
    const reach = 45 + Math.random() * 35;
    const transform = `translate(${Math.cos(angle) * reach}vmax,${Math.sin(angle) * reach}vmax) rotate(${Math.random() * 900 - 450}deg)`;
    const flight = card.animate({ transform: ["scale(.3)", transform], opacity: [1, 1, 0] }, { duration: 1100 + Math.random() * 700, easing: "ease-out" });
    flight.onfinish = () => card.remove();
  }
}
