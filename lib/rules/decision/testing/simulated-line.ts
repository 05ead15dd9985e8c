import type { History } from "./histories/history";
import type { Mishap } from "./histories/mishaps";
import type { SimulatedServer } from "./simulated-server";

const TRIES = 3;

/** One run's way to the server. */
export class SimulatedLine {
  /** The process at this end has been killed. */
  isDead = false;
  private requests = 0;
  private hasStruck = false;

  constructor(
    private readonly history: History,
    private readonly server: SimulatedServer,
    private readonly onLine: Mishap["onLine"],
  ) {}

  /** Undefined where no try got an answer. The server may have acted all the same, and more than once. */
  ask<Answer>(request: () => Answer): { answer: Answer } | undefined {
    for (let tries = 0; tries < TRIES && !this.isDead && this.server.isUp; tries += 1) {
      const position = this.requests++ - (this.onLine?.after ?? Infinity);
      if (position < 0 || position >= this.onLine!.count) return { answer: request() };
      const { trouble } = this.onLine!;
      if (!this.hasStruck) this.history.struck(trouble);
      this.isDead = trouble === "runner killed at a request";
      if (this.isDead || trouble === "lost reply" || (trouble === "server killed" && !this.hasStruck)) request();
      this.hasStruck = true;
    }
    return undefined;
  }
}
