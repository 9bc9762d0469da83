// The wire format of docs/developers/protocol.md, and the shapes that the table's modules share.
// Browsers never load this file.

type Card = string;
type Phase = "waiting" | "countdown" | "playing" | "paused" | "scores" | "finished";

interface Rules {
  nertz_size: number; work_piles: number; flip: number; move_runs: boolean; fill: "any" | "nertz";
  call: "manual" | "auto"; target: number; max_rounds: number; penalty: number; dead_heat_ms: number;
}
interface Hand {
  nertz: number; top: Card | null; work: Card[][]; stock: number; waste: Card[]; fan: number; points: number;
  /** Not on the wire: the stock's known faces, from the bottom. Those past `stock` have been turned up since. */
  faces?: (Card | null)[];
}
interface Foundation { top: Card; seat: number }
interface Partner { name: string; user: number; connection: string | null; left: boolean; ready: boolean; gone: boolean }
interface Seat {
  pair: Partner[] | null;
  name: string; back: number; user: number | null; bot: { level: number } | null; connection: string | null;
  left: boolean; ready: boolean; total: number; nertz_size: number | null; sits_out: boolean; successor: string | null;
  played_as: { name: string; bot: { level: number } } | null;
  /** Not on the wire: the "Pip" of a bot's name. */
  given_name?: string;
}
interface Jam { may_vote: number[]; votes: number[]; warning_ms: number | null; jams: number }
interface Score { played: number; left: number; bonus: number; points: number }
interface Result { end: "called" | "stalled"; caller: number | null; scores: Score[]; absent?: number[] }
interface Verdict {
  places: (number | null)[]; placed: number; void: string | null;
  people: { user: number; seat: number; result: string; left: boolean }[];
}
interface Table {
  kind: string; phase: Phase; rules: Rules; rules_name: string; rules_text: string[]; size: number; seats: Seat[];
  host: number | null; round: number; t: number; wait_ms: number | null; hands: Hand[]; foundations: Foundation[];
  asks: { name: string; user: number; of: number }[];
  stocks: (Card | null)[][]; absent: number[]; cut_short: boolean; last_round: boolean; even_ms: number;
  jam: Jam | null; results: Result[]; can_pause: boolean; paused_by: number | null; ending: string | null; winner: number | null;
  verdict: Verdict | null; fixed_rounds: boolean; can_highlight: boolean; must_confirm: boolean; coached: boolean;
}

type ServerEvent =
  | { type: "snapshot"; seq: number; user: number | null; connection: string; table: Table }
  | { type: "update"; seq: number; cause: string; table: Table }
  | { type: "move"; seq: number; t: number; seat: number; n: number; hand: Hand; card?: Card; to?: string; pile?: number; jam?: Jam; by?: number }
  | { type: "lost"; seq: number; t: number; seat: number; card: Card; winner: number; by_ms: number; by?: number }
  | { type: "held"; card: Card | null }
  | { type: "refused"; n: number | null; reason: string }
  | { type: "beat"; seq: number; beat: number; bots_paused?: boolean; round_trip_ms?: number }
  | { type: "news"; topic: string };

type Play = { type: "play"; card: Card; to: string; pile?: number };
type Move = Play | { type: "flip" };
type Command = Move | { type: "call" | "stuck" | "ready" | "pause" | "resume" | "leave" | "claim" };
/** What goes up the socket. */
interface Frame { type: string; n?: number; round?: number; beat?: number; card?: Card | null }
/** What a store's listeners hear: the server's events, the player's own commands, and changes of viewpoint or link. */
type Change = ServerEvent | Command | { type: "view" };

/** What one seat's moves can change. */
interface Position { hand: Hand; foundations: Foundation[] }

interface Preferences {
  four_colour: boolean; large_print: boolean; left_handed: boolean; reduced_motion: boolean;
  highlight: boolean; muted: boolean; theme: string;
}
interface Wording { rules_name: string; rules_text: string[] }
interface Config { socket: string; home: string; preferences: Preferences; preferences_url: string; wording_url: string; csrf: string }

interface Box { x: number; y: number; w: number; h: number }
/** What a layout is made for. `columns` counts a seat's piles side by side, and `longestRun` is in widths of a card. */
interface Plan { width: number; height: number; seats: number; columns: number; flip: number; mirrored: boolean; text: number; longestRun: number }
/** The parts of the screen, and the width of an own card. */
interface Shares { card: number; own: Box; middle: Box; opponents: Box[]; standings?: Box }
/** Where a seat's piles lie. A seat with little room has only its nertz pile. */
interface SeatLayout {
  frame: Box; form: "own" | "open" | "chip"; card: number; step: number; piles: Record<string, Box>; stockTray?: Box; portrait?: boolean;
}
interface Layout {
  /** From the viewer's own seat, round the table. */
  seats: SeatLayout[];
  standings?: Box;
  /** The size of names and scores, in pixels. */
  text: number;
  middle: Box;
  /** A row of places for each suit. */
  places: Box[][];
  foundation: { w: number; h: number };
}

/** A card on the screen. It keeps its element for as long as it keeps its key. */
interface Sprite extends Box {
  key: string; card: Card | null; look: string; z: number;
  /** Where it flies from when it is new. */
  from?: Box;
  /** Its key while it was face down. */
  was?: string;
}
interface Place extends Box { key: string; look: string; attributes: Record<string, string> }
/** The player's hold on their cards. */
interface Grip { card: Card | null; how: "pressed" | "selected" | "dragged"; dx: number; dy: number }

type Store = import("./store.js").Store;
type Board = import("./board.js").Board;
type Player = import("./player.js").Player;
