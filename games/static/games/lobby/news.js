// Turns the server's nudges into `nertz:<topic>` events on the body. `nertz:connected` follows every connection, so
// that a page can fetch what it may have missed.

const GONE = 4404;
const LONGEST_WAIT_MS = 15_000;

const path = document.querySelector("[data-news]")?.getAttribute("data-news");
const address = `${location.origin.replace("http", "ws")}${path}`;
const list = document.querySelector("[data-lobby-page]");
const lobby = list && (parseInt(list.getAttribute("data-lobby-page") ?? "") || 1);
const follows = document.querySelector("[data-follows]")?.getAttribute("data-follows");
/** @type {WebSocket | null} */
let socket = null;
let failures = 0;

function connect() {
  if (socket) return;
  const opened = (socket = new WebSocket(address));
  opened.onopen = () => opened.send(JSON.stringify({ lobby, follows }));
  opened.onmessage = ({ data }) => {
    failures = 0;
    const detail = JSON.parse(data);
    document.body.dispatchEvent(new CustomEvent(`nertz:${detail.topic}`, { detail }));
  };
  opened.onclose = ({ code }) => {
    socket = null;
    // Spread out, so that a restarted server is not met by every page at once.
    const wait = Math.min(500 * 2 ** failures++, LONGEST_WAIT_MS) * (0.5 + Math.random());
    if (code !== GONE) setTimeout(connect, wait);
  };
}

connect();
addEventListener("online", connect);
document.addEventListener("visibilitychange", () => document.hidden || connect());
