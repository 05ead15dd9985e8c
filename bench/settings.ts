import type { Peer } from "./peer";

export interface Settings {
  /** A folder that is removed afterwards. */
  scratch: string;
  peer: Peer | null;
  /** Only shows that a part works: its figures mean nothing. */
  short: boolean;
}
