import type { ItemView } from "@/lib/protocol/items";
import type { DecisionView } from "@/lib/protocol/periods";
import { isStopped } from "@/lib/rules/decision/types";
import type { Call } from "../support/example-on-call";

/** What is said of an item in doubt. The last two show that the test can fail. */
export const HABITS = ["truthful", "always-no", "always-yes"] as const;
export type Habit = (typeof HABITS)[number];

/** Up to this many are answered one by one, as checklist items, and more in bulk. */
const FEW = 2;
const MOST_READINGS = 100;

/** What the person can see for themselves. They look only when no process of the batch is left. */
export interface Sight {
  arrived: Set<string>;
  list: string[];
  /** The job's command has got to its last line. */
  finished: boolean;
}

/** The person on call for one batch, who has the API and a view of the destination. */
export class BatchOnCall {
  decision!: DecisionView;

  constructor(
    private readonly call: Call,
    private readonly key: { job: string; period: string },
    private readonly habit: Habit,
  ) {}

  async read(): Promise<DecisionView> {
    return (this.decision = await this.ask("GET", "/decision", { query: this.key }));
  }

  async items(): Promise<ItemView[]> {
    return (await this.ask("GET", "/items", { query: { ...this.key, limit: "1000" } })).items;
  }

  post(to: string, body: object) {
    return this.ask("POST", to, { body: { ...this.key, version: this.decision.version, ...body } });
  }

  /** Answers and reads again until nothing is asked. Gives how many items they had to look for. */
  async answerAll(sight: Sight): Promise<number> {
    const lookedFor = new Set<string>();
    for (let readings = 0; readings < MOST_READINGS; readings++) {
      const { state, checklist, items } = this.decision;
      const open = checklist.filter(({ answer }) => answer === null).map(({ item }) => item);
      if (!isStopped(state) || open.length === 0) return lookedFor.size;

      const ids = open.flatMap((item) => /^item:[^:]+:(.*)/.exec(item)?.[1] ?? []);
      for (const id of ids) lookedFor.add(id);
      const says = (id: string) => (this.habit === "truthful" ? sight.arrived.has(id) : this.habit === "always-yes");
      if (ids.length > FEW) {
        for (const ruling of ["yes", "no"]) {
          const some = ids.filter((id) => says(id) === (ruling === "yes"));
          if (some.length > 0) await this.post("/items/rulings", { stage: items[0]!.stage, ruling, ids: some });
        }
        await this.read();
      } else {
        const [item, answer] = ids[0]
          ? [`item:${items[0]!.stage}:${ids[0]}`, says(ids[0]) ? "yes" : "no"]
          : [open[0], answerTo(open[0]!, sight)];
        this.decision = await this.post("/answers", { item, answer });
      }
    }
    throw new Error("The questions do not end.");
  }

  private async ask(...request: Parameters<Call>) {
    const { status, json } = await this.call(...request);
    if (status >= 300) throw new Error(`${JSON.stringify(request)} answered ${status}: ${JSON.stringify(json)}`);
    return json;
  }
}

function answerTo(item: string, { arrived, list, finished }: Sight): string {
  const [kind] = item.split(":");
  if (kind === "rest_done") return finished ? "yes" : "no";
  // The server knows of no item yet.
  if (kind === "done")
    return arrived.size === 0 ? "no" : finished && list.every((id) => arrived.has(id)) ? "yes" : "partly";
  if (["not_running", "input_ready", "vanished", "rest_safe", "resend_allowed", "same_work"].includes(kind!))
    return "yes";
  throw new Error(`The person has no answer to ${item}.`);
}
