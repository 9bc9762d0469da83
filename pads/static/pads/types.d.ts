export type Box = "played" | "left" | "kings";

/** One round as it is typed. Each box has a text for each seat: digits, "" or "-" for somebody who sat out. */
export interface Typed extends Record<Box, string[]> {
  key: string;
  /** A seat, "nobody", or "" for whoever has no cards left. */
  caller: string;
}

export interface Refusal {
  code: string;
  message: string;
  round?: number | null;
  seat?: number | null;
  box?: Box | null;
}

/** A round that was saved on this phone, and that the server does not have yet. */
export interface Waiting extends Typed {
  refusal?: Refusal;
}

export interface Rules {
  nertz_size: number;
  penalty: number;
  call_bonus: number;
  king_bonus: number;
  handicap: boolean;
}

/** The pad as the server has it. */
export interface State {
  names: string[];
  rules: Rules;
  asksCaller: boolean;
  rounds: (Typed & { points: number[] })[];
}
