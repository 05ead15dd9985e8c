import { randomBytes } from "node:crypto";
import { newRunId } from "@/lib/runner/stages/run-plan";
import type { Streams } from "@/lib/runner/streams/streams";

/** What is known of a start before the server is asked. */
export interface Start {
  runId: string;
  /** The host's clock, read once: the scheduler fired by it, so it names the period. */
  at: number;
  /** The period that the start names itself. */
  period?: string;
  atTerminal: boolean;
  /** Null for a start inside another program, of which nothing is kept for a resume. */
  streams: Streams | null;
  /** The run whose output file this start's shell has just emptied. */
  emptiedOutputOf?: string;
  /** The secret with which it claims an order that is waiting for it. */
  claim: string;
}

export function newClaim(): string {
  return randomBytes(24).toString("base64url");
}

export function newStart(given: Partial<Start> = {}): Start {
  return { runId: newRunId(), at: Date.now(), atTerminal: false, streams: null, claim: newClaim(), ...given };
}
