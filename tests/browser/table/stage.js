// Stands in for the table's socket, so that a test can show any state at once, and read what the page sends.
window.stage = { sent: [], seq: 0 };
window.WebSocket = class {
  static OPEN = 1;
  readyState = 1;

  constructor() {
    stage.hear = (event) => this.onmessage?.({ data: JSON.stringify(event) });
    stage.event = (event) => stage.hear({ ...event, seq: ++stage.seq });
    stage.close = (code) => this.onclose({ code });
    setInterval(() => stage.hear({ type: "beat", seq: stage.seq, beat: 0, bots_paused: stage.botsPaused }), 500);
  }

  send(text) {
    const frame = JSON.parse(text);
    if (frame.type !== "ack") stage.sent.push(frame);
  }

  close() {}
};
