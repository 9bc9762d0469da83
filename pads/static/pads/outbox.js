// What has been typed stays in this browser until the server has it. A round carries its number and a key, so sending it
// twice does no harm.

import { BOXES } from "./rounds.js";
import { address, padId, refresh, show } from "./sheet.js";

/** @typedef {import("./types").Waiting} Waiting */

const RETRY_MS = 4000;
const PATIENCE_MS = 10_000;

/** Rounds by their number, in local storage. It is read anew each time, since another tab may have written. @param {string} name */
function shelf(name) {
  const place = `pad:${padId}:${name}`;
  /** @returns {Record<number, Waiting>} */
  const all = () => JSON.parse(localStorage.getItem(place) ?? "{}");
  /** @param {number} number @param {Waiting} [round] Without one, the round is removed. */
  function put(number, round) {
    const text = JSON.stringify({ ...all(), [number]: round });
    if (text === "{}") localStorage.removeItem(place);
    else localStorage.setItem(place, text);
  }
  return { all, put, numbers: () => Object.keys(all()).map(Number) };
}

/** Rounds that are being typed. */
export const drafts = shelf("drafts");
/** Rounds that were saved, and are on their way. */
export const outbox = shelf("outbox");

let sending = Promise.resolve();
let retry = 0;

/** Sends all that waits, in order. It settles when each has arrived or been refused, or when the signal fails. */
export function flush() {
  return (sending = sending.then(sendAll));
}

async function sendAll() {
  clearTimeout(retry);
  try {
    for (const number of outbox.numbers()) await send(number);
  } catch {
    retry = setTimeout(flush, RETRY_MS);
  }
  document.body.dispatchEvent(new Event("pad:shown"));
}

/** A refused round is tried again too, since correcting another may have mended it. @param {number} number */
async function send(number) {
  const round = outbox.all()[number];
  if (!round) return;
  const body = new URLSearchParams({ number: String(number), key: round.key, caller: round.caller });
  for (const box of BOXES) for (const text of round[box]) body.append(box, text);
  const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" };
  const response = await fetch(`${address}round/`, { method: "POST", body, headers, signal: AbortSignal.timeout?.(PATIENCE_MS) });
  const answer = await response.text();
  const isRefused = response.headers.get("Content-Type") === "application/json" && response.status !== 429;
  const refusal = isRefused ? JSON.parse(answer) : undefined;
  // A café's log-in page answers 200 too.
  if (!refusal && !(response.ok && answer.includes("data-revision"))) throw new Error(`No answer: ${response.status}`);
  const changedMeanwhile = JSON.stringify(outbox.all()[number]) !== JSON.stringify(round);
  if (!changedMeanwhile) outbox.put(number, refusal && { ...round, refusal });
  if (!refusal) show(answer);
  else if (refusal.code === "round_taken") await refresh();
}

addEventListener("online", flush);
document.body.addEventListener("nertz:connected", flush);
