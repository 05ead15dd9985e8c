import { hostname } from "node:os";
import type { Report } from "@/lib/decision/report";
import type { Host } from "./host";

const LONGEST_HEARTBEAT_SECONDS = 60;
const HEARTBEATS_PER_SILENCE = 4;

export interface RunName {
  job: string;
  period: string;
  runId: string;
  orderId?: string;
}

/** Tells the server about one run. Each record holds all that is known, so a lost one costs nothing once the next arrives. */
export class RunReporter {
  private readonly startedAt = new Date();
  private lastSeenAt = 0;
  private known: Report = { status: "running" };
  private heartbeat?: NodeJS.Timeout;
  private offering = false;
  private offerAgain = false;

  constructor(
    private readonly host: Host,
    private readonly name: RunName,
  ) {}

  learn(facts: Report): void {
    this.known = { ...this.known, ...facts };
  }

  /** Returns once the server has the record on disk, and throws if it does not take it. */
  async record(extra: Report = {}): Promise<void> {
    const body = { ...this.snapshot(), ...extra };
    await this.host.server.call("POST", "/records", { body, giveUp: this.host.signal });
  }

  /** Sends a record without waiting for it. Few are sent at once, however slow the server is. */
  offer(): void {
    if (this.known.status !== "running") return;
    this.offerAgain = this.offering;
    if (this.offering) return;
    this.offering = true;
    void this.host.server
      .callOnce("POST", "/records", { body: this.snapshot() })
      .catch(() => undefined)
      .then(() => {
        this.offering = false;
        if (this.offerAgain) this.offer();
      });
  }

  startHeartbeat(silenceSeconds: number): void {
    const seconds = Math.min(LONGEST_HEARTBEAT_SECONDS, silenceSeconds / HEARTBEATS_PER_SILENCE);
    this.heartbeat = setInterval(() => this.offer(), seconds * 1000);
  }

  stopHeartbeat(): void {
    clearInterval(this.heartbeat);
  }

  private snapshot(): Report & RunName {
    // Records are ordered by this time, so it moves forward even if the clock does not.
    this.lastSeenAt = Math.max(Date.now(), this.startedAt.getTime(), this.lastSeenAt + 1);
    return {
      ...this.name,
      ...this.known,
      host: hostname(),
      startedAt: this.startedAt.toISOString(),
      lastSeenAt: new Date(this.lastSeenAt).toISOString(),
    };
  }
}
