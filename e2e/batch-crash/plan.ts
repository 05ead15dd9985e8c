import { MOST_IN_A_ROW } from "@/lib/rules/decision/items";
import { Dice } from "@/lib/rules/decision/testing/histories/dice";

export type Way = "each" | "each --jobs 4" | "Node" | "Python";
/** `held` is whoever has reached the point: an item, or before and after the list, the job's command. */
export type Victim = "held" | "loop" | "runner" | "runner and children" | "server";
type ListChange = "reordered" | "shortened" | "lengthened";

export interface Step {
  /** As job/reach.sh is given it. */
  point: string;
  /** Null where nobody dies, and the server comes back. */
  victim: Victim | null;
  /** The run is let go first, and the kill falls this much later, in the middle of whatever is going on. */
  afterMs?: number;
}

export interface RunPlan {
  list: string[];
  changes: ListChange[];
  /** The destination refuses each of these once. */
  refusals: string[];
  steps: Step[];
  /** What becomes of the journal before the person looks. */
  journal: "flushed" | "not flushed" | "deleted";
}

export interface BatchPlan {
  name: string;
  way: Way;
  form: "wrapped" | "save stage" | "external stage";
  /** The last has no kills. */
  runs: RunPlan[];
}

type Mishaps = Pick<RunPlan, "refusals" | "steps" | "journal">;

const WAYS: Way[] = ["each", "each", "each", "each", "each --jobs 4", "each --jobs 4", "Node", "Python"];
const FORMS: BatchPlan["form"][] = ["wrapped", "wrapped", "save stage", "external stage"];
const ENDING_VICTIMS: Victim[] = ["loop", "runner", "runner and children"];
const JOURNALS: RunPlan["journal"][] = ["flushed", "not flushed", "deleted"];
const LIST_CHANGES: ListChange[] = ["reordered", "shortened", "lengthened"];
const LONGEST_DELAY_MS = 12;
/** How many items a run has reserved as it begins: its first block, and the one ahead. */
const RESERVED = 20;

export const planBatch = (seed: string, number: number): BatchPlan => new Planner(seed, `batch-${number}`).plan();

/** A plan depends on its seed alone, so that the loops with no Resumegate can be given the same one. */
class Planner {
  private readonly dice: Dice;
  private readonly way: Way;
  private list: string[] = [];
  private made = 0;
  /** The IDs that the runs so far may have got to. A trap there might never be reached. */
  private readonly passed = new Set<string>();

  constructor(
    seed: string,
    private readonly name: string,
  ) {
    this.dice = new Dice(`${seed} ${name}`);
    this.way = this.dice.pick(WAYS);
  }

  plan(): BatchPlan {
    const { dice } = this;
    const keepsList = dice.oneIn(3);
    this.addIds(50 + dice.below(50));
    const runs: RunPlan[] = [];
    for (let left = 2 + dice.below(4); left >= 0; left--) {
      const changes = runs.length === 0 || keepsList ? [] : LIST_CHANGES.filter(() => dice.oneIn(3));
      for (const change of changes) this.changeList(change);
      const start = { list: [...this.list], changes };
      if (left === 0) runs.push({ ...start, refusals: [], steps: [], journal: "not flushed" });
      else runs.push({ ...start, ...this.mishaps(runs.length === 0, left === 1) });
    }
    return { name: this.name, way: this.way, form: dice.pick(FORMS), runs };
  }

  private addIds(count: number): void {
    for (let added = 0; added < count; added++) this.putAnywhere(`customer-${++this.made}@example.com`);
  }

  private putAnywhere(id: string): void {
    this.list.splice(this.dice.below(this.list.length + 1), 0, id);
  }

  private changeList(change: ListChange): void {
    if (change === "lengthened") this.addIds(1 + this.dice.below(8));
    else if (change === "shortened") this.list = this.list.filter(() => !this.dice.oneIn(12));
    else for (const id of this.list.splice(0)) this.putAnywhere(id);
  }

  private ahead = () => this.list.filter((id) => !this.passed.has(id));

  /** The next IDs that no run has got to, which from now on count as passed. */
  private pass(count: number): string[] {
    const ids = this.ahead().slice(0, count);
    for (const id of ids) this.passed.add(id);
    return ids;
  }

  private step(victim: Step["victim"], gap = this.dice.below(6)): Step {
    const id = this.pass(gap + 1).at(-1);
    if (!id) return { point: "after the list", victim };
    const point = `${this.dice.pick(["before", "after"])} ${id}`;
    const isLoose = victim !== null && victim !== "held" && this.dice.oneIn(3);
    this.pass((this.way === "each --jobs 4" ? 3 : 0) + (isLoose ? 3 : 0));
    return { point, victim, ...(isLoose && { afterMs: this.dice.below(LONGEST_DELAY_MS) }) };
  }

  /** The run goes on with no server, to about the end of its reservation or beyond. Then its host is lost. */
  private lostAlone(): Mishaps {
    const { dice } = this;
    const serverDies = this.step("server");
    const gap = RESERVED - MOST_IN_A_ROW + dice.below(RESERVED);
    // They leave few arrivals by which to tell that it went on.
    const refusals = dice.oneIn(2)
      ? this.ahead()
          .slice(0, gap)
          .filter(() => dice.oneIn(3))
      : [];
    return { refusals, steps: [serverDies, this.step("runner and children", gap)], journal: "deleted" };
  }

  private mishaps(isFirst: boolean, isLast: boolean): Mishaps {
    const { dice } = this;
    const journal = dice.pick(JOURNALS);
    if (dice.oneIn(16)) {
      const victim = dice.pick<Victim>(["held", "runner", "runner and children"]);
      return { refusals: [], steps: [{ point: "before the list", victim }], journal };
    }
    if (dice.oneIn(isFirst ? 5 : 10) && this.ahead().length > 2 * RESERVED) return this.lostAlone();

    const steps: Step[] = [];
    // With no list on the server and no journal, nothing could say what was sent, so that is not played.
    const losesServerFirst = !(isFirst && journal === "deleted") && dice.oneIn(20);
    if (losesServerFirst) steps.push({ point: "before the list", victim: "server" });
    const refusals = dice.oneIn(4) ? this.pass(dice.oneIn(5) ? MOST_IN_A_ROW : 1 + dice.below(2)) : [];
    // `each` goes on after an item's death. An iterator's loop ends there.
    const goesOn = this.way.startsWith("each");
    for (let left = goesOn ? dice.below(3) : 0; left > 0; left--) steps.push(this.step("held"));
    if (!losesServerFirst && dice.oneIn(5)) {
      steps.push(this.step("server"));
      if (dice.oneIn(2)) steps.push(this.step(null, dice.below(RESERVED)));
    }
    const victim = dice.pick<Victim>(goesOn ? ENDING_VICTIMS : [...ENDING_VICTIMS, "held"]);
    if (!isLast || !dice.oneIn(4)) steps.push(this.step(victim));
    else if (dice.oneIn(2)) steps.push({ point: "after the list", victim });

    // After the list there is one point, and no loop left to kill.
    const atEnd = steps.findIndex(({ point }) => point === "after the list");
    if (atEnd >= 0)
      steps.splice(atEnd, Infinity, { point: "after the list", victim: victim === "loop" ? "held" : victim });
    return { refusals, steps, journal };
  }
}
