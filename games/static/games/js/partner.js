// What only a pair needs: showing each what the other is holding. It is loaded once the player has a partner.

/** A tap is over sooner, and shows as its move. It also keeps within the server's rate. */
const TELL_MS = 80;

/** @param {Board} board */
export function shareGrip(board) {
  const { store } = board;
  /** @type {Card | null} */
  let told = null;
  let timer = 0;
  let partnersConnection = store.partner?.connection;

  function tell() {
    timer = 0;
    if (board.grip.card === told) return;
    told = board.grip.card;
    store.transmit({ type: "hold", card: told });
  }

  /** @param {Card | null} card */
  function showHeld(card) {
    if (card === board.partnersCard) return;
    board.partnersCard = card;
    board.draw();
  }

  board.onGrip = () => {
    if (store.partner && board.grip.card !== told) timer ||= setTimeout(tell, TELL_MS);
  };

  store.subscribe((change) => {
    if (change.type === "held") showHeld(change.card);
    else if (change.type === "move" && change.seat === store.seat && change.card === board.partnersCard) showHeld(null);
    else if (!store.position || store.partner?.connection !== partnersConnection) {
      // Whoever has just come knows nothing of what was told before, and whoever has gone holds nothing.
      partnersConnection = store.partner?.connection;
      told = null;
      showHeld(null);
    }
    board.onGrip();
  });
}
