import type { Statement } from "@/lib/base/statement";
import { LONGEST_ITEM_ID, itemIdFault } from "@/lib/protocol/items";
import type { ItemCheck } from "@/lib/runner/state/item-journal";
import { runSays } from "@/lib/runner/system/run-says";
import type { Turn } from "./batch";
import type { Result } from "./stage-items";

// What a job's process and its runner say about items: a line of JSON each, on the run's socket. The Python client says
// the same. Every request but `ids` gets one answer, and the answers come in order.

export const UPGRADE = "GET /items HTTP/1.1\r\nHost: runner\r\nConnection: Upgrade\r\nUpgrade: items\r\n\r\n";

export type ItemRequest =
  /** A part of the list, without doubles. */
  | { say: "ids"; ids: string[] }
  | { say: "begin"; allowEmpty?: boolean; check?: ItemCheck }
  /** The list is bad, which has to stop the stage even if its script goes on. */
  | { say: "bad_list"; why: string; statement?: Statement }
  | { say: "next"; ended?: Result & { index: number }; isLast?: boolean }
  | { say: "close" }
  | { say: "once"; id: string; ref?: string }
  | { say: "once_ended"; id: string; state: Result["state"] };

export interface ItemReply {
  error?: string;
  /** The stage writes nothing, so its items are not kept. */
  untracked?: true;
  /** To `begin`. */
  stage?: string;
  /** To `next`. */
  turn?: Turn | null;
  /** To `close`: why the list was not gone through, and what of it is not done. */
  stop?: string | null;
  rest?: string;
  /** To `once`. Null where its item has been begun. */
  skipped?: "left_out" | "done_before" | null;
  isPart?: true;
}

export const EMPTY_LIST = runSays("listEmpty");

/** Why this cannot be an item's ID; null if it can. It never quotes the ID, which viewers may not see. */
export function whyNoId(id: string, place: () => Statement): Statement | null {
  const fault = itemIdFault(id);
  const lengths = fault === "idTooLong" && { length: id.length, most: LONGEST_ITEM_ID };
  return fault && runSays(fault, { place: place(), ...lengths });
}
