import { EventEmitter } from "node:events";
import { oncePerProcess } from "@/lib/base/once-per-process";
import { afterCommit } from "./database";

interface Changes {
  /** Something that a page may show has changed for the job with this name. */
  job: [name: string];
  /** There may be an order to carry out, or a stop to probe. */
  work: [];
  /** A person, a role or a token has changed. */
  access: [];
  /** Any job may have changed. `work` and `access` follow it. */
  anything: [];
}

export type Change = { [Kind in keyof Changes]: [Kind, ...Changes[Kind]] }[keyof Changes];

/** The changes made through any server. */
export const changes = oncePerProcess("changes", () => new EventEmitter<Changes>().setMaxListeners(0));

/** Set where other servers may share the database. */
export const relay = oncePerProcess("relay", () => ({ send: null as ((change: Change) => void) | null }));

/** Tells this server's listeners only. */
export function emitChange([kind, ...args]: Change): void {
  (changes as EventEmitter).emit(kind, ...args);
  if (kind !== "anything") return;
  changes.emit("work");
  changes.emit("access");
}

/** Tells listeners once the open transaction has committed, so that what they then read includes it. */
export function announce(...change: Change): void {
  afterCommit(() => {
    relay.send?.(change);
    emitChange(change);
  });
}
