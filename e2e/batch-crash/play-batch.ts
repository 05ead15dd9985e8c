import path from "node:path";
import { stringify } from "yaml";
import { BIN } from "../support/server";
import { BatchFolder, JOB, type Played } from "./batch-folder";
import { BatchOnCall, type Habit } from "./batch-on-call";
import { SILENCE_SECONDS, type BatchSite } from "./batch-site";
import type { BatchPlan, RunPlan, Step } from "./plan";

const PERIOD = "1";
/** Orders that are cancelled by a late journal, and runs that end before their planned kill, take more turns. */
const SPARE_TURNS = 12;

export interface AtDestination {
  sent: number;
  twice: string[];
  /** IDs of the last list that never arrived. */
  missed: string[];
}

export interface RunOutcome {
  plan: RunPlan;
  isResume: boolean;
  struck: Step[];
  /** An earlier run may have worked unseen, so IDs that are new to the server are in doubt too. */
  doubtsNewIds: boolean;
  /** At the person's first look after it, if it needed one. */
  look?: {
    /** How many items they had to look for at the destination. */
    doubt: number;
    /** It had sent items that the server took for untried, until the answers showed otherwise. */
    wentBeyond: boolean;
    restInDoubt: boolean;
  };
}

export interface BatchOutcome extends AtDestination {
  plan: BatchPlan;
  runs: RunOutcome[];
  leftOut: number;
  flaws: string[];
  /** What happened, for whoever looks into a flaw. */
  story: string[];
}

export function countAtDestination(arrived: string[], list: string[]): AtDestination {
  const twice = new Set(arrived.filter((id, position) => arrived.indexOf(id) !== position));
  return { sent: new Set(arrived).size, twice: [...twice], missed: list.filter((id) => !arrived.includes(id)) };
}

export async function playBatch(site: BatchSite, parent: string, plan: BatchPlan, habit: Habit): Promise<BatchOutcome> {
  const folder = new BatchFolder(path.join(parent, plan.name));
  try {
    return await new Batch(site, folder, plan, habit).play();
  } finally {
    await folder.close();
  }
}

/** One period, from its first run through its kills and resumes to its end. */
class Batch {
  private readonly person: BatchOnCall;
  private readonly stage: { name: string; kind: string };
  private readonly runs: RunOutcome[] = [];
  private readonly flaws: string[] = [];
  private readonly story: string[] = [];
  /** Every ID of a list on which a run has begun to work. */
  private readonly listed = new Set<string>();
  private hasMemory = false;

  constructor(
    private readonly site: BatchSite,
    private readonly folder: BatchFolder,
    private readonly plan: BatchPlan,
    habit: Habit,
  ) {
    this.person = new BatchOnCall(site.call, { job: plan.name, period: PERIOD }, habit);
    this.stage = { name: "run", kind: plan.form === "external stage" ? "external" : "save" };
  }

  async play(): Promise<BatchOutcome> {
    const { site, plan, folder, person } = this;
    const definition = { stages: [this.stage], silenceSeconds: SILENCE_SECONDS, caps: { resumes: null } };
    await site.server.ok("PUT", `/jobs/${plan.name}`, { body: definition });
    await this.carryToEnd().catch((error: unknown) => this.flaws.push(String(error)));

    const counts = countAtDestination(folder.arrived(), this.lastList());
    const { state, closure } = await person.read();
    const leftOut = (await person.items()).filter((item) => item.state === "left_out").map(({ id }) => id);
    const accountedFor = new Set([...folder.arrived(), ...leftOut, ...this.lastList()]);
    this.flag("sent twice", counts.twice);
    this.flag("missed", counts.missed);
    this.flag(
      "dropped from the list, and neither sent nor left out",
      [...this.listed].filter((id) => !accountedFor.has(id)),
    );
    await this.compareItems();
    if (state !== "ok" && closure?.as !== "done") this.flaws.push(`The period ended as ${state}.`);
    else if (!folder.has("finished")) this.flaws.push("The period is done, but its command never got to its end.");
    return { ...counts, plan, runs: this.runs, leftOut: leftOut.length, flaws: this.flaws, story: this.story };
  }

  private lastList = () => this.runs.at(-1)?.plan.list ?? [];

  private flag(what: string, ids: string[]): void {
    if (ids.length > 0) this.flaws.push(`${what}: ${ids.join(", ")}`);
  }

  private async carryToEnd(): Promise<void> {
    const { person, folder } = this;
    await this.runNext();
    for (let turns = this.plan.runs.length + SPARE_TURNS; turns > 0; turns--) {
      await this.site.passSilence();
      await person.read();
      const sight = { arrived: new Set(folder.arrived()), list: this.lastList(), finished: folder.has("finished") };
      const wentBeyond = (await person.items()).some(({ id, state }) => state === "not_tried" && sight.arrived.has(id));
      const doubt = await person.answerAll(sight);
      const { state, reason, gate, items } = person.decision;
      this.story.push(`${state}/${reason}, looked for ${doubt}, gate ${gate.action}: ${JSON.stringify(items)}`);
      if (state === "ok") return;
      this.noteLook({ doubt, wentBeyond, restInDoubt: items[0]?.restInDoubt ?? false });
      if (gate.action === "close") return person.post("/closures", { as: "done", reason: "Every item has arrived." });
      if (gate.action === "resume") {
        await this.compareItems();
        const order = await person.post("/resumes", {
          fromStage: gate.fromStage,
          reason: "Looked at the destination.",
        });
        await this.runNext(order.orderId);
      } else if (items.length === 0 && gate.action === "hand_off" && this.hasMemory) {
        // The run never reached the server with its list, so only its journal can name the items.
        await this.resumegate(["flush"]);
      } else throw new Error(`The gate offers no way on: ${JSON.stringify({ state, reason, gate })}`);
    }
    throw new Error("The resumes do not end.");
  }

  private noteLook(look: NonNullable<RunOutcome["look"]>): void {
    const run = this.runs.at(-1);
    if (!run || run.look) return;
    run.look = look;
    const itemsKilled = run.struck.filter(({ victim }) => victim === "held").length;
    const inFlight = this.plan.way === "each --jobs 4" ? 4 : 1;
    if (run.plan.journal === "flushed" && !run.doubtsNewIds && look.doubt > itemsKilled + inFlight)
      this.flaws.push(`With the journal, ${look.doubt} items were in doubt.`);
  }

  /** With every question answered, the server's items have to be as the destination has them. */
  private async compareItems(): Promise<void> {
    const arrived = new Set(this.folder.arrived());
    const wrong = (await this.person.items()).filter(({ id, state }) => arrived.has(id) !== (state === "done"));
    const named = (hasArrived: boolean) =>
      wrong.filter(({ id }) => arrived.has(id) === hasArrived).map(({ id, state }) => `${id} (${state})`);
    this.flag("arrived, but not counted as done", named(true));
    this.flag("counted as done, but never arrived", named(false));
  }

  private async runNext(orderId?: string): Promise<void> {
    const { folder } = this;
    const plan = this.plan.runs[this.runs.length] ?? this.plan.runs.at(-1)!;
    const hadFinished = folder.has("finished");
    folder.remove("finished");
    folder.prepare(plan.list, plan.refusals);
    const words = orderId && this.hasMemory ? ["resume", orderId] : this.usualCommand(Boolean(orderId));
    const { started, began, struck } = await this.resumegate(words, plan.steps);
    // The journal, which a resume sends first, has told the server something new. So the person is asked again.
    if (!started) return hadFinished ? folder.write("finished") : undefined;

    const doubtsNewIds =
      this.runs.some(({ look }) => look?.restInDoubt) && plan.list.some((id) => !this.listed.has(id));
    this.runs.push({ plan, isResume: Boolean(orderId), struck, doubtsNewIds });
    if (began) for (const id of plan.list) this.listed.add(id);
    this.story.push(`Its list was ${plan.changes.join(" and ") || "unchanged"}, and its journal is ${plan.journal}.`);
    this.hasMemory = plan.journal !== "deleted";
    if (plan.journal === "deleted") folder.remove("state");
    if (plan.journal === "flushed") await this.resumegate(["flush"]);
  }

  /** A host with no memory is set to `offline: hold`, as the manual says. */
  private usualCommand(holds: boolean): string[] {
    const { name, form, way } = this.plan;
    if (form === "wrapped")
      return ["run", "--job", name, "--period", PERIOD, ...(holds ? ["--offline", "hold"] : []), "--", JOB, way];
    const job = { offline: holds ? "hold" : undefined, stages: [{ ...this.stage, run: [JOB, way] }] };
    this.folder.write("resumegate.yaml", stringify({ stateDirectory: "state", jobs: { [name]: job } }));
    return ["run", name, "--period", PERIOD];
  }

  private async resumegate(words: string[], steps: Step[] = []): Promise<Played> {
    const { folder, site } = this;
    // A live server is waited for, however busy the machine is, and a dead one is not.
    const retrySeconds = steps.some(({ victim }) => victim === "server") ? "1" : "60";
    const env = {
      ...site.hostEnv,
      RESUMEGATE_RETRY_SECONDS: retrySeconds,
      RESUMEGATE_STATE_DIR: folder.file("state"),
      // A killed runner leaves its scratch folder behind.
      TMPDIR: path.dirname(folder.folder),
    };
    const played = await folder.play([process.execPath, BIN, ...words], env, steps, site.control);
    const { code, reached, output } = played;
    const arrived = folder.arrived().length;
    this.story.push(`resumegate ${words[0]}: ${JSON.stringify({ reached, code, arrived })}\n${output}`.trimEnd());
    return played;
  }
}
