// Keeps a store connected to its table.

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 5000;
const OPENING_MS = 10_000;
// The server is never quiet for longer: without events, it beats every 2 seconds.
const LATE_MS = 2500;
const DEAD_MS = 4500;
const FINAL_CODES = [4403, 4404];
const CROWDED_CODES = [4409, 4507];

/**
 * @param {string} path @param {Store} store @param {() => void} shutOut called when there is no use in trying again
 * @param {{watch?: boolean}} [options] with `watch`, it never takes control of the user's seat
 */
export function connect(path, store, shutOut, { watch = false } = {}) {
  /** @type {WebSocket | null} */
  let socket = null;
  let retryMs = FIRST_RETRY_MS;
  let timer = 0;
  let heardAt = 0;
  let ended = false;
  /** Null while a snapshot is awaited. @type {number | null} */
  let seq = null;

  /** @param {() => void} action @param {number} ms */
  function next(action, ms) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function open() {
    // Coming back must not take the seat from another tab, or from the bot that it was left to.
    const { me } = store;
    const yielded = me && (me.left || (me.connection && me.connection !== store.connection));
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}${watch || yielded ? "?watch" : ""}`);
    socket.onmessage = ({ data }) => hear(JSON.parse(data));
    socket.onclose = ({ code }) => {
      ended = FINAL_CODES.includes(code);
      if (CROWDED_CODES.includes(code)) retryMs = LAST_RETRY_MS;
      if (!ended) return retry(code);
      clearTimeout(timer);
      shutOut();
    };
    seq = null;
    heardAt = Date.now();
    next(retry, OPENING_MS);
  }

  function drop(code = 0) {
    if (socket) {
      socket.onmessage = socket.onclose = null;
      socket.close();
    }
    socket = null;
    store.disconnected(code);
  }

  function retry(code = 0) {
    drop(code);
    next(open, retryMs);
    // The chance spreads out a crowd that one restart cut off.
    retryMs = Math.min(retryMs * (1.75 + Math.random() / 2), LAST_RETRY_MS);
  }

  /** @param {ServerEvent} event */
  function hear(event) {
    heardAt = Date.now();
    next(retry, DEAD_MS);
    if (event.type === "beat") {
      retryMs = FIRST_RETRY_MS;
      store.transmit({ type: "ack", beat: event.beat });
    }
    if (event.type === "snapshot") seq = event.seq;
    else if ("seq" in event) {
      const beat = event.type === "beat";
      if (seq === null && !beat) return;
      if (seq === null || event.seq !== seq + (beat ? 0 : 1)) {
        seq = null;
        return store.transmit({ type: "sync" });
      }
      seq = event.seq;
    }
    store.receive(event);
  }

  function wake() {
    if (ended || document.hidden || (socket && Date.now() - heardAt < LATE_MS)) return;
    retryMs = FIRST_RETRY_MS;
    drop();
    open();
  }

  store.transmit = (frame) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
  };
  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("pageshow", wake);
  open();
}
