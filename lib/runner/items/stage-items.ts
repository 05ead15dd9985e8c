import type { Phrase, Statement } from "@/lib/base/statement";
import { MOST_IDS_AT_ONCE, MOST_ITEMS, type ItemReceipt } from "@/lib/protocol/items";
import type { ItemChange } from "@/lib/rules/decision/item-changes";
import { MOST_IN_A_ROW, type Attempt } from "@/lib/rules/decision/items";
import type { EffectState } from "@/lib/rules/decision/report";
import { ofStage } from "@/lib/rules/decision/stages";
import type { Urgency } from "@/lib/runner/reporting/item-sender";
import { lostBecause } from "@/lib/runner/reporting/run-reporter";
import { StatedError, phraseOf } from "@/lib/runner/system/cause-of";
import { runSays } from "@/lib/runner/system/run-says";

/** Where a stage's changes go. */
export interface ItemOutlet {
  add(change: ItemChange): void;
  send(urgency: Urgency): Promise<void>;
}

export interface ItemTerms {
  /** Only the server knows which items the runs before this one have done. */
  isResume: boolean;
  /** The job has `offline: hold`. */
  staysWithServer: boolean;
}

export type Result = Omit<Attempt, "runId">;

export interface StageEnd {
  /** Its command ended with 0 or marked the next stage, and no list was turned down. */
  exitedWell: boolean;
  /** No stage needs it. */
  isLast: boolean;
}

/** What a stage's items come to, for the run's own record. */
export interface ItemsOutcome {
  effect: EffectState;
  /** Why the stage has not finished. It completes a sentence that starts with the stage's name. */
  fault?: Phrase;
  /** It had a list that was not empty, or an item of `once` that was not refused. */
  hasBegun?: boolean;
  hadEmptyList?: boolean;
}

/** `held`, `left_out` and `done_before` are other runs' business, and are skipped. */
type Known = Result["state"] | "listed" | "answered_no" | "in_flight" | "held" | "left_out" | "done_before";

const countOf = (count: number): Statement =>
  count === 1 ? runSays("oneItem") : runSays("items", { count: count.toLocaleString("en") });

/** The states that are not done, by what they are called. */
const NOT_DONE: ["inDoubt" | "refused" | "notTried", (Known | undefined)[]][] = [
  ["inDoubt", ["in_flight", "in_doubt", "held"]],
  ["refused", ["refused"]],
  ["notTried", ["listed", "answered_no"]],
];

/**
 * One stage's items in one run: which may be begun, and what became of each. An item is begun under a reservation that
 * the server has taken. While that is out of reach it is begun on the journal alone, provided that the server, should the
 * journal be lost, would find out.
 */
export class StageItems {
  /** Why no further item may be begun. */
  halt: Statement | null = null;
  private readonly known = new Map<string, Known>();
  private readonly ofOnce = new Set<string>();
  private hasList = false;
  private counts: ItemReceipt["items"][number] | undefined;
  private unreached: number | undefined;
  private isAlone = false;
  /** The edge of each reservation, and how many of them the server is known to have. */
  private readonly edges: string[][] = [];
  private taken = 0;
  private waiting: (() => void)[] = [];

  constructor(
    readonly stage: string,
    private readonly outlet: ItemOutlet,
    private readonly terms: ItemTerms,
  ) {}

  takeReceipt({ done, leftOut, held, answeredNo, unreached, lost, items }: ItemReceipt): void {
    const advice = { done_before: done, left_out: leftOut, held, answered_no: answeredNo };
    for (const [known, ids] of Object.entries(advice))
      for (const id of ids) if (this.isToTry(id)) this.known.set(id, known as Known);
    this.counts = items.find(ofStage(this.stage));
    this.unreached = unreached;
    if (lost) this.halt ??= runSays("itemsHalted", { why: lostBecause(lost) });
    this.isAlone = false;
  }

  stateOf(id: string): Known | undefined {
    return this.known.get(id);
  }

  isToTry(id: string): boolean {
    return ["listed", "answered_no"].includes(this.known.get(id) ?? "");
  }

  /** It throws, with nothing begun, if the list cannot be worked on. */
  async list(ids: string[]): Promise<void> {
    if (ids.some((id) => this.known.has(id))) throw new StatedError(runSays("listRepeatsIds"));
    if (this.known.size + ids.length > MOST_ITEMS)
      throw new StatedError(runSays("stageTooManyItems", { items: countOf(MOST_ITEMS) }));
    const { stage } = this;
    this.hasList = true;
    for (const id of ids) this.known.set(id, "listed");
    const tellList = (): void => {
      for (let at = 0; at === 0 || at < ids.length; at += MOST_IDS_AT_ONCE)
        this.outlet.add({ stage, kind: "listed", ids: ids.slice(at, at + MOST_IDS_AT_ONCE) });
    };
    tellList();
    this.outlet.add({ stage, kind: "list_ended" });
    await this.tell(this.terms.isResume);
    // Only a whole list shows which of its new IDs are in doubt. The answers to a second telling name them.
    if (this.terms.isResume && this.counts?.inDoubt && !this.halt) {
      tellList();
      await this.tell(true);
    }
    if (this.halt) throw new StatedError(this.halt);
  }

  /** Gives whether the server has all that was added. Where it is needed and has not, the stage halts. */
  private async tell(isNeeded: boolean): Promise<boolean> {
    const needed = isNeeded || this.terms.staysWithServer;
    if (this.isAlone && !needed) return false;
    try {
      await this.outlet.send(needed ? "needed" : "brief");
      return true;
    } catch (error) {
      this.isAlone = true;
      const key = this.terms.staysWithServer ? "itemsHoldOffline" : "itemsNeedServer";
      if (needed) this.halt ??= runSays(key, { why: phraseOf(error) });
      return false;
    }
  }

  get canReserve(): boolean {
    return !this.isAlone || this.terms.staysWithServer;
  }

  /** Gives the reservation's number, counted from 1, and what resolves once the server has answered or has failed to. */
  reserve(ids: string[]): { number: number; told: Promise<void> } {
    this.outlet.add({ stage: this.stage, kind: "reserved", ids });
    const number = this.edges.push(ids.slice(-MOST_IN_A_ROW));
    const told = this.tell(this.terms.isResume && this.taken === 0).then((isTaken) => {
      if (isTaken) this.taken = Math.max(this.taken, number);
    });
    return { number, told };
  }

  /**
   * Whether an item of this reservation, or of none, may be begun. The server's latest reservation is one of those from
   * the last that it took. Each of them that comes before the item's own needs a finished item in its edge. Only the
   * list's own items are waited for, because another list's item may be the one that runs this list.
   */
  async covers(reservation = Infinity, isWaitedFor: (id: string) => boolean): Promise<boolean> {
    for (;;) {
      const passed = this.edges.slice(Math.max(0, this.taken - 1), reservation - 1);
      const unproved = passed.filter((edge) => !edge.some((id) => this.known.get(id) === "done"));
      if (unproved.length === 0) return true;
      if (!unproved.every((edge) => edge.some(isWaitedFor))) break;
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    this.halt ??= runSays("itemsUnproved");
    return false;
  }

  /** The attempt is on record when this returns. */
  begin(id: string, ref?: string): void {
    this.outlet.add({ stage: this.stage, kind: "tried", id, state: "in_doubt", ref });
    this.known.set(id, "in_flight");
  }

  finish(id: string, result: Result): void {
    if (this.known.get(id) !== "in_flight") return;
    this.known.set(id, result.state);
    // The attempt has said that it is in doubt.
    if (result.state !== "in_doubt" || result.finding)
      this.outlet.add({ stage: this.stage, kind: "tried", id, ...result });
    for (const wake of this.waiting.splice(0)) wake();
  }

  /** For `once`, which has no list, and asks the destination itself. It throws if the item cannot be told from a list's. */
  claim(id: string): void {
    if (this.known.has(id) && !this.ofOnce.has(id)) throw new StatedError(runSays("listRepeatsIds"));
    this.ofOnce.add(id);
  }

  /** Begins an item that `once` has claimed, unless it gives why that is skipped. */
  async beginAlone(id: string, ref?: string): Promise<"left_out" | "done_before" | null> {
    if (this.terms.isResume && !this.known.has(id)) {
      this.known.set(id, "listed");
      await this.reserve([id]).told;
    }
    const known = this.known.get(id);
    if (known === "left_out" || known === "done_before") return known;
    if (this.halt) throw new StatedError(this.halt);
    this.begin(id, ref);
    return null;
  }

  /** Says what is not done among these IDs, as in "1 item in doubt and 188 not tried"; null if all is. */
  describeRest(states: (Known | undefined)[]): Statement | null {
    const [first, second, third] = NOT_DONE.flatMap(([key, known]) => {
      const count = states.filter((state) => known.includes(state)).length;
      return count > 0 ? runSays(key, { items: countOf(count) }) : [];
    });
    if (!first || !second) return first ?? null;
    return third ? runSays("three", { first, second, third }) : runSays("two", { first, second });
  }

  /** No item is begun after this. Undefined where the stage had no item and has left none. */
  async end({ exitedWell, isLast }: StageEnd): Promise<ItemsOutcome | undefined> {
    this.halt ??= runSays("stageEnded");
    const states = [...this.known.values()];
    for (const wake of this.waiting.splice(0)) wake();
    const hasItems = this.hasList || states.length > 0;
    const rest = this.describeRest(states);
    const ranThrough = exitedWell && !rest;
    if (!hasItems && !(ranThrough && this.terms.isResume)) return undefined;

    this.outlet.add({ stage: this.stage, kind: "ended", ranThrough });
    const others = await this.faultOfEarlierRuns(ranThrough && !isLast);
    const fault = rest ? runSays("itemsLeft", { rest }) : others;
    const hasBegun = this.hasList || states.some((state) => state !== "refused");
    if (!fault) return hasItems ? { effect: "confirmed", hasBegun } : undefined;
    return { effect: hasBegun || !rest ? "unknown" : "not_done", fault, hasBegun };
  }

  /** Only the server knows of the items that earlier runs have left and this one did not come to. */
  private async faultOfEarlierRuns(holdsNextStage: boolean): Promise<Statement | undefined> {
    const isNeeded = holdsNextStage && this.terms.isResume && (this.counts?.total ?? Infinity) > this.known.size;
    if (this.isAlone && !isNeeded) return undefined;
    try {
      await this.outlet.send(isNeeded ? "needed" : "brief");
    } catch (error) {
      return isNeeded ? runSays("itemsUnasked", { why: phraseOf(error) }) : undefined;
    }
    return this.unreached ? runSays("itemsUnreached", { items: countOf(this.unreached) }) : undefined;
  }
}
