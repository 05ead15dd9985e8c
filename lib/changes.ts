import { EventEmitter } from "node:events";
import { afterCommit } from "@/lib/db/database";
import { oncePerProcess } from "@/lib/once-per-process";

interface Changes {
  /** Something that a page may show has changed for the job with this name. */
  job: [name: string];
  /** There may be an order to carry out, or a stop to probe. */
  work: [];
  /** A person, a role or a token has changed. */
  access: [];
}

export const changes = oncePerProcess("changes", () => new EventEmitter<Changes>().setMaxListeners(0));

/** Tells listeners once the open transaction has committed, so that what they then read includes it. */
export function announce<Kind extends keyof Changes>(kind: Kind, ...args: Changes[Kind]): void {
  afterCommit(() => (changes as EventEmitter).emit(kind, ...args));
}
