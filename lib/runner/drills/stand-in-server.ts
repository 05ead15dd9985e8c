import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { groupBy } from "@/lib/base/collections";
import type { ItemReceipt } from "@/lib/protocol/items";
import { defaultDefinition } from "@/lib/protocol/job-definition";
import type { KnownRun } from "@/lib/protocol/leases";
import type { NotepadEntry } from "@/lib/protocol/notepad";
import type { Page } from "@/lib/protocol/periods";
import { EMPTY_FOLD, addToFold } from "@/lib/rules/decision/fold";
import { noAdvice, reportingRun, type ItemChange } from "@/lib/rules/decision/item-changes";
import { ItemsInMemory } from "@/lib/rules/decision/items-in-memory";
import { judgePeriod } from "@/lib/rules/decision/judge-period";
import { leaseRefusal, type LeaseRefusal } from "@/lib/rules/decision/lease";
import type { Report } from "@/lib/rules/decision/report";
import type { JobRules, JudgedRun, PeriodFacts } from "@/lib/rules/decision/types";
import type { HostJob } from "@/lib/runner/config/load-config";
import { causeOf } from "@/lib/runner/system/cause-of";

export interface StandIn {
  url: string;
  token: string;
  ledger: DrillLedger;
  stop(): Promise<void>;
}

type Answer = [status: number, body: object];

/** Plays the server for one trial, on loopback, so that the real runner can work and the real server hears nothing. */
export async function startStandIn(job: HostJob, period: string): Promise<StandIn> {
  const defaults = defaultDefinition(new Date());
  const rules = { ...defaults, stages: job.definition.stages ?? [], retry: job.definition.retry ?? null };
  const view = { ...rules, name: job.name, confirmed: true, paused: false, pendingChange: null, notepad: null };
  const [ledger, notepad] = [new DrillLedger(rules, period), new DrillNotepad()];
  const token = randomBytes(24).toString("hex");

  async function answer(request: IncomingMessage): Promise<Answer> {
    if (request.headers.authorization !== `Bearer ${token}`)
      return [401, { code: "unauthenticated", detail: "This is a drill." }];
    const { pathname, searchParams } = new URL(request.url ?? "", "http://127.0.0.1");
    const route = `${request.method} ${pathname.replace(/^\/api\/v1(\/jobs|\/orders)\/[^/]+|^\/api\/v1/, "$1")}`;
    const body = request.method === "GET" ? {} : Object(await json(request));
    const now = new Date().toISOString();

    switch (route) {
      case "GET /jobs":
      case "PUT /jobs":
        return [200, { ...view, warnings: [] }];
      case "POST /leases": {
        const runs = ledger.runs();
        const cause = ledger.takeLease(body.runId);
        const refusal = cause && { cause, period, message: `The start was refused (${cause}).` };
        return [200, { granted: !cause, period, refusal, runs, job: view, now }];
      }
      case "POST /leases/renew":
        ledger.add(body.record);
        return [200, { held: true, cause: null, now }];
      case "POST /records":
        for (const record of [body.records ?? body].flat()) ledger.add(record);
        return [200, { accepted: 1, duplicates: 0, warnings: [] }];
      case "POST /items/changes":
        return [200, await ledger.takeItems(body)];
      case "POST /orders/start":
      case "POST /orders/decline":
        return [200, { id: "drill", period, status: "started", stages: rules.stages }];
      case "GET /jobs/notepad":
        return [200, notepad.list(searchParams)];
      case "POST /jobs/notepad": {
        const changed = notepad.set(body);
        return changed ? [200, changed] : [409, { code: "conflict", detail: "The key is not what you expected." }];
      }
      default:
        return [404, { code: "not_found", detail: `A drill does not serve ${route}.` }];
    }
  }

  const server = createServer(async (request, response) => {
    const [status, body] = await answer(request).catch((error: unknown): Answer => [
      400,
      { code: "bad_input", detail: causeOf(error) },
    ]);
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    token,
    ledger,
    stop: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

/** One dummy period's records, in memory, judged by the server's own rules. */
class DrillLedger {
  private readonly facts: PeriodFacts;
  private readonly tables = new Map<string, ItemsInMemory>();
  private arrivals = 0;

  constructor(job: JobRules, period: string) {
    this.facts = { job, period, version: 0, dueAt: null, pausedAtSlot: false, runs: [], orders: [], acts: [] };
  }

  add(report: Report & { runId: string }): void {
    const run = this.facts.runs.find(({ runId }) => runId === report.runId) ?? {
      runId: report.runId,
      fold: EMPTY_FOLD,
    };
    if (run.fold === EMPTY_FOLD) this.facts.runs.push(run);
    run.fold = addToFold(run.fold, { report, receivedAt: Date.now(), sequence: ++this.arrivals });
  }

  /** No person is there to look, so a resume takes the items in doubt as not arrived. The destination's count shows if one had. */
  async takeItems({
    runId,
    from,
    changes,
  }: {
    runId: string;
    from: number;
    changes: ItemChange[];
  }): Promise<ItemReceipt> {
    const advice = noAdvice();
    for (const [stage, own] of groupBy(changes, (change) => change.stage)) {
      const table = this.tables.get(stage) ?? new ItemsInMemory(stage);
      this.tables.set(stage, table);
      const run = reportingRun(this.facts, { runId, stage, repeatStages: [] }, Date.now());
      await table.take(own, { ...run, isRepeatSafe: true }, advice);
    }
    return { ...advice, through: from + changes.length, lost: null, items: [] };
  }

  get stagesWithItems(): string[] {
    return [...this.tables.keys()];
  }

  takeLease(runId: string): LeaseRefusal | null {
    const refusal = leaseRefusal(this.facts, judgePeriod(this.facts, Date.now()));
    this.add({ runId, status: refusal ? "refused" : "running" });
    return refusal;
  }

  runs(): KnownRun[] {
    return judgePeriod(this.facts, Date.now()).runs.map((run) => ({ ...run, isResume: false }));
  }

  run(runId: string): JudgedRun | undefined {
    return judgePeriod(this.facts, Date.now()).runs.find((run) => run.runId === runId);
  }
}

/** An empty notepad for one trial, so that a drill neither reads nor changes the job's real one. */
class DrillNotepad {
  private readonly entries = new Map<string, NotepadEntry>();

  list(query: URLSearchParams): Page<NotepadEntry> {
    const wanted = ({ key }: NotepadEntry): boolean =>
      key === (query.get("key") ?? key) && key.startsWith(query.get("prefix") ?? "");
    return { items: [...this.entries.values()].filter(wanted), nextCursor: null };
  }

  /** Null where the key's value is not the expected one. */
  set(change: { key: string; value: string | null; expect?: string | null }): { entry: NotepadEntry | null } | null {
    const { key, value, expect } = change;
    if (expect !== undefined && expect !== (this.entries.get(key)?.value ?? null)) return null;
    if (value === null) this.entries.delete(key);
    else this.entries.set(key, { key, value, at: new Date().toISOString(), by: "drill" });
    return { entry: this.entries.get(key) ?? null };
  }
}
