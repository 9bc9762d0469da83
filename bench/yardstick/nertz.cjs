// The load's adapter for Nertz: real sessions, and legal moves chosen from the public view.
const WebSocket = require("ws");

const rank = (card) => "A23456789TJQK".indexOf(card[0]);
const red = (card) => "HD".includes(card[1]);

function choose(hand, foundations) {
  if (!hand.nertz) return { type: "call" };
  const fits = (card) => !rank(card) || foundations.some(({ top }) => top[1] === card[1] && rank(top) === rank(card) - 1);
  const card = [hand.top, ...hand.work.map((pile) => pile.at(-1)), hand.waste.at(-1)].find((card) => card && fits(card));
  if (card) return { type: "play", card, to: "f" };
  const takes = (top) => !top || (rank(top) === rank(hand.top) + 1 && red(top) !== red(hand.top));
  const pile = hand.work.findIndex((pile) => takes(pile.at(-1)));
  return pile < 0 ? { type: "flip" } : { type: "play", card: hand.top, to: `w${pile}` };
}

// `tables` lists each table's id and its players' session keys. send(n) gives false when there is no move to make,
// and unsent(n) takes back one that was refused or that ended the round.
exports.client = (tables) => async (port, number, player, seen, unsent) => {
  const { id, sessions } = tables[number];
  const headers = { Cookie: `sessionid=${sessions[player]}` };
  const socket = new WebSocket(`ws://127.0.0.1:${port}/ws/t/${id}/`, { perMessageDeflate: false, headers });
  const say = (command) => socket.send(JSON.stringify(command));
  let table, seat;
  await new Promise((resolve, reject) =>
    socket.on("error", reject).on("close", reject).on("message", (text) => {
      const event = JSON.parse(text);
      if (event.type === "move") {
        table.hands[event.seat] = event.hand;
        if (event.pile !== undefined) table.foundations[event.pile] = { top: event.card };
        seen(event);
      } else if (event.type === "beat") say({ type: "ack", beat: event.beat });
      else if (event.type === "refused" && event.reason !== "busy") unsent(event.n);
      else if (event.table) {
        table = event.table;
        seat = player % table.seats.length;
        const me = table.seats[seat].pair?.[Math.floor(player / table.seats.length)] ?? table.seats[seat];
        if (table.phase === "scores" && !me.ready) say({ type: "ready", round: table.round });
        resolve();
      }
    }),
  );
  return (n) => {
    if (table.phase !== "playing") return false;
    const move = choose(table.hands[seat], table.foundations);
    const held = table.seats[seat].pair && move.card; // as if every card were dragged
    if (held) say({ type: "hold", card: held });
    say({ ...move, n, round: table.round });
    if (held) say({ type: "hold", card: null });
    return move.type !== "call";
  };
};
