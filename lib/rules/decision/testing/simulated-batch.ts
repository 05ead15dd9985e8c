import { Batch } from "@/lib/runner/items/batch";
import { StageItems } from "@/lib/runner/items/stage-items";
import { reportingRun, type ItemChange } from "../item-changes";
import { isAnswered, isAsked, ruled, standingOf, type Item, type ItemAnswer, type ItemRuling } from "../items";
import { ItemsInMemory } from "../items-in-memory";
import { countsOf } from "../judge-items";
import { leaseLoss } from "../lease";
import { isStopped } from "../types";
import { Dice } from "./histories/dice";
import { DAILY_REPORT, Ledger } from "./ledger";

const STAGE = "mail";
const MOST_RESUMES = 12;
/** From this resume on, nothing goes wrong. */
const CALM_FROM = 4;

export interface BatchStory {
  twice: string[];
  /** Green, with these neither sent nor left out. */
  missed: string[];
  ending: string;
  /** What went wrong on the way. */
  faults: Set<string>;
}

/**
 * One period of a mailer, whose host can be cut off, die, and lose its disk. The runner's pacing and every rule are the
 * product's own. Only the storing and the line between them are stood in for.
 */
export class SimulatedBatch {
  private readonly dice: Dice;
  private readonly ledger = new Ledger({
    stages: [{ name: STAGE, kind: "external" }],
    caps: { ...DAILY_REPORT.caps, resumes: null },
  });
  private readonly table = new ItemsInMemory(STAGE);
  private readonly mailbox: string[] = [];
  private readonly faults = new Set<string>();
  private list: string[];
  private made = 0;

  constructor(
    seed: string,
    private readonly alwaysAnswers?: ItemAnswer,
  ) {
    this.dice = new Dice(seed);
    this.list = this.newIds(1 + this.dice.below(120));
    this.ledger.facts.items = [this.table.tally];
  }

  private newIds(count: number): string[] {
    return Array.from({ length: count }, () => `c${++this.made}`);
  }

  async play(): Promise<BatchStory> {
    const { ledger, mailbox } = this;
    ledger.record({ status: "running" }, "run-0");
    await this.run("run-0", false);
    let ending = "never settled";
    for (let resumes = 1; resumes <= MOST_RESUMES; resumes += 1) {
      ledger.wait(DAILY_REPORT.silenceSeconds + 1);
      const action = this.answerAll();
      if (action === "close") ledger.close("done");
      if (action !== "resume") {
        ending = action;
        break;
      }
      this.changeList();
      ledger.order().claim().start(`run-${resumes}`);
      await this.run(`run-${resumes}`, resumes >= CALM_FROM);
    }
    const isLeftOut = (id: string) => !!this.table.find(id)?.leftOut;
    const due = new Set([...this.list, ...this.table.items.keys()]);
    return {
      twice: mailbox.filter((id, at) => mailbox.indexOf(id) !== at),
      missed: ["ok", "close"].includes(ending) ? [...due].filter((id) => !mailbox.includes(id) && !isLeftOut(id)) : [],
      ending,
      faults: this.faults,
    };
  }

  private changeList(): void {
    const { dice } = this;
    if (!dice.oneIn(2)) return;
    this.faults.add("list changed");
    const kept = [...this.list.filter(() => !dice.oneIn(8)), ...this.newIds(dice.below(3))];
    this.list = kept
      .map((id) => ({ id, place: dice.below(1000) }))
      .sort((a, b) => a.place - b.place)
      .map(({ id }) => id);
  }

  private async run(runId: string, isCalm: boolean): Promise<void> {
    const { dice, ledger, table, faults } = this;
    const orderId = ledger.facts.orders.at(-1)?.id;
    const drawStep = (oneIn: number) =>
      !isCalm && dice.oneIn(oneIn) ? dice.below(2 * this.list.length + 4) : Infinity;
    const [cutOffAt, deathAt, failsOneIn] = [drawStep(2), drawStep(1), isCalm ? 0 : dice.pick([0, 30, 3])];
    const backAt = cutOffAt + drawStep(2);
    const journal: ItemChange[] = [];
    let [step, sent] = [0, 0];
    const isDead = () => step >= deathAt;

    const deliver = async (changes: ItemChange[]) => {
      const run = reportingRun(ledger.facts, { runId, stage: STAGE, repeatStages: [] }, ledger.now);
      const advice = await table.take(changes, run);
      sent += changes.length;
      const { decision } = ledger.wait(0);
      return {
        ...advice,
        through: sent,
        lost: leaseLoss(ledger.facts, decision, runId),
        items: decision.items.map(countsOf),
      };
    };
    let sending = Promise.resolve();
    const send = () => {
      const wanted = journal.length;
      const done = sending.then(async () => {
        const isCutOff = step >= cutOffAt && step < backAt;
        // The first request of an outage may have arrived, and lost only its answer.
        if (isCutOff && !isDead() && !faults.has("cut off") && dice.oneIn(2))
          await deliver(journal.slice(sent, wanted));
        if (isCutOff) faults.add("cut off");
        if (isCutOff || isDead()) throw new Error("The server is out of reach.");
        items.takeReceipt(await deliver(journal.slice(sent, wanted)));
      });
      sending = done.catch(() => undefined);
      return done;
    };
    const outlet = { add: (change: ItemChange) => void (isDead() || journal.push(change)), send };
    const items = new StageItems(STAGE, outlet, { isResume: !!orderId, staysWithServer: false });

    const work = async (batch: Batch, ids: string[]) => {
      for (let turn = await batch.next(); turn && !isDead(); turn = await batch.next()) {
        step += 1;
        // Another worker may overtake this one, and the sender may get its turn.
        for (let wait = dice.pick([0, 1, 40]); wait > 0; wait -= 1) await Promise.resolve();
        if (dice.oneIn(10)) void send().catch(() => undefined);
        const state = failsOneIn && dice.oneIn(failsOneIn) ? dice.pick(["refused", "in_doubt"] as const) : "done";
        const arrives = isDead() || state === "in_doubt" ? dice.oneIn(2) : state === "done";
        if (arrives) this.mailbox.push(ids[turn.index]!);
        step += 1;
        batch.finish(turn.index, { state: isDead() ? "in_doubt" : state });
      }
      if (isDead()) batch.abandon();
    };
    // A job may go through two lists, one after the other.
    const lists = [this.list.filter((id) => !id.endsWith("7")), this.list.filter((id) => id.endsWith("7"))];
    let isWhole = true;
    for (const ids of lists) {
      if (
        isDead() ||
        !(isWhole &&= await items.list(ids).then(
          () => true,
          () => false,
        ))
      )
        break;
      const batch = new Batch(items, ids);
      await Promise.all(Array.from({ length: dice.pick([1, 1, 4, 8]) }, () => work(batch, ids)));
      isWhole &&= !batch.stop;
    }
    const { fault } = (await items.end({ exitedWell: isWhole, isLast: true })) ?? {};
    await sending;

    const isDiskLost = (isDead() || sent < journal.length) && dice.oneIn(2);
    if (isDead()) faults.add("killed");
    if (isDiskLost) return void faults.add(step > cutOffAt ? "disk lost after going on alone" : "disk lost");
    await deliver([
      ...journal.slice(sent),
      ...(journal.length > 0 && isDead() ? [{ stage: STAGE, kind: "ended" } as const] : []),
    ]);
    if (isDead()) return;
    const end =
      fault || !isWhole
        ? { status: "failed", failedStage: STAGE, external: "unknown" }
        : { status: "succeeded", lastStage: STAGE, external: "confirmed" };
    ledger.record({ ...(end as object), orderId }, runId);
  }

  private rule(ruling: (item: Item) => ItemRuling | null): number {
    const { ledger, table } = this;
    const { context } = ledger.decision.items[0]!;
    const rulings = [...table.items.values()].map((item) => [item, ruling(item)] as const);
    for (const [item, said] of rulings)
      if (said) table.change(item, ruled(item, said, context, { id: "", name: "" }, ledger.now));
    return rulings.filter(([, said]) => said).length;
  }

  /** The person looks into the mailbox. Gives what the gate then allows, or the state if it is no stop. */
  private answerAll(): string {
    const { ledger, mailbox, list } = this;
    for (;;) {
      const {
        checklist,
        items: [items],
        gate,
        verdict,
      } = ledger.decision;
      if (!isStopped(verdict.state)) return verdict.state;
      const open = checklist.items.find(({ answer }) => answer === null)?.item;
      if (items?.unanswered) {
        if (items.context.restInDoubt) this.faults.add("doubt beyond the block");
        const truth = ({ key }: Item) => this.alwaysAnswers ?? (mailbox.includes(key) ? "yes" : "no");
        this.rule((item) => (isAsked(item, items.context) && !isAnswered(item, items.context) ? truth(item) : null));
      } else if (open === `done:${STAGE}`) {
        ledger.answer({
          [open]: mailbox.length === 0 ? "no" : list.every((id) => mailbox.includes(id)) ? "yes" : "partly",
        });
      } else if (open === `rest_done:${STAGE}`) {
        ledger.answer({
          [open]: list.every((id) => mailbox.includes(id) || this.table.find(id)?.leftOut) ? "yes" : "no",
        });
      } else if (open === `vanished:${STAGE}`) {
        // They may be of a second list, which the run did not reach.
        const isGone = (item: Item) => standingOf(item, items!.context) === "vanished" && !list.includes(item.key);
        const gone = this.rule((item) => (isGone(item) ? "leave_out" : null));
        ledger.answer({ [open]: gone === items!.vanished ? "yes" : "no" });
      } else if (open) ledger.answer({ [open]: "yes" });
      else return gate.action;
    }
  }
}
