// Usage: load.cjs < PLAN   Plays from every socket at the plan's pace, on loopback, and prints one line of JSON: the CPU
// that the plan's processes spent per move, their memory, and the delay until the other sockets saw each move.
const fs = require("fs");
const { clients } = require("./peers.cjs");

const plan = JSON.parse(fs.readFileSync(0, "utf8"));
const join = plan.client === "nertz" ? require("./nertz.cjs").client(plan.logins) : clients[plan.client];
const sockets = plan.seats * plan.per_seat;
const WARM_UP_MS = 4000; // longer than a countdown
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const range = (length) => [...Array(length).keys()];
const cpuMicros = (pid) => {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((ticks, field) => ticks + +field, 0) * 1e4; // ended children included
};
const residentKb = (pid) => +fs.readFileSync(`/proc/${pid}/statm`, "utf8").split(" ")[1] * 4;
const byPart = (measure) =>
  Object.fromEntries(Object.entries(plan.pids).map(([part, pids]) => [part, pids.reduce((sum, pid) => sum + tried(measure, pid), 0)]));
function tried(measure, pid) {
  try {
    return measure(pid);
  } catch {
    return 0; // it has ended
  }
}

(async () => {
  const delays = [];
  const seats = [];
  let [running, measuring, moves] = [true, false, 0];
  for (const table of range(plan.tables)) {
    const sentAt = range(sockets).map(() => []);
    for (const seat of range(sockets)) {
      const seen = (move) => {
        const mover = move.seat + (move.by ?? 0) * plan.seats;
        const at = sentAt[mover][move.n];
        if (mover !== seat && at) delays.push(performance.now() - at);
      };
      const unsent = (n) => (moves -= sentAt[seat][n] ? 1 : 0);
      seats.push({ send: await join(plan.port, table, seat, seen, unsent), sentAt: sentAt[seat] });
    }
  }
  seats.forEach(async ({ send, sentAt }) => {
    await sleep(Math.random() * plan.pace_ms);
    for (let n = 1; running; n++) {
      const at = performance.now();
      if (send(n) !== false && measuring) [sentAt[n], moves] = [at, moves + 1];
      await sleep((0.5 + Math.random()) * plan.pace_ms);
    }
  });
  await sleep(WARM_UP_MS);
  const before = byPart(cpuMicros);
  measuring = true;
  await sleep(plan.seconds * 1000);
  running = false;
  await sleep(1000);
  delays.sort((a, b) => a - b);
  const delivered = delays.length / (sockets - 1);
  const cpu = Object.entries(byPart(cpuMicros)).map(([part, micros]) => [part, Math.round((micros - before[part]) / delivered)]);
  const percentile = (p) => +(delays[Math.floor(delays.length * p)] ?? NaN).toFixed(1);
  console.log(JSON.stringify({
    tables: plan.tables,
    cpu_us_per_move: cpu.reduce((sum, [, micros]) => sum + micros, 0),
    cpu_us_by_part: Object.fromEntries(cpu),
    p50_ms: percentile(0.5),
    p99_ms: percentile(0.99),
    delivered: +(delivered / moves).toFixed(3),
    resident_kb: byPart(residentKb),
  }));
  process.exit(0);
})();
