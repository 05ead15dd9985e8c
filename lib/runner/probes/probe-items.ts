import type { ItemLookup, ProbeRequest } from "@/lib/protocol/probes";
import { stageKey } from "@/lib/rules/decision/stages";
import { checkItem } from "@/lib/runner/items/check-item";
import { readItemJournal, readItemJournalHead, type ItemCheck } from "@/lib/runner/state/item-journal";
import { jobFolder, type StoredJob } from "@/lib/runner/state/period-folder";

const CHECKS_AT_ONCE = 4;
/** No further check is begun after this, so that the stop's other findings do not wait for long. */
const LONGEST_MS = 60_000;

const nameOf = (stage: string, id: string): string => `${stageKey(stage)}\n${id}`;

/** The check of each wanted item, from the latest list that had it. An ID that no journal here has reaches no command. */
async function checksOf(folder: string, { period, runs, items = [] }: ProbeRequest): Promise<Map<string, ItemCheck>> {
  const wanted = new Set(items.map(({ stage, id }) => nameOf(stage, id)));
  const checks = new Map<string, ItemCheck>();
  for (const { runId } of wanted.size > 0 ? runs : []) {
    if (!/^[\w-]+$/.test(runId) || readItemJournalHead(folder, runId)?.period !== period) continue;
    const ofList = new Map<string, ItemCheck>();
    for await (const line of readItemJournal(folder, runId)) {
      if (line.kind === "check") ofList.set(line.stage, line.check);
      if (line.kind === "list_ended") ofList.delete(line.stage);
      const check = ofList.get(line.stage);
      if (line.kind !== "listed" || !check) continue;
      for (const name of line.ids.map((id) => nameOf(line.stage, id))) if (wanted.has(name)) checks.set(name, check);
    }
  }
  return checks;
}

/** Looks up the items in doubt with the `--check` of their `resumegate each`, where it had one. */
export async function probeItems(job: StoredJob, request: ProbeRequest, signal: AbortSignal): Promise<ItemLookup[]> {
  const checks = await checksOf(jobFolder(job), request);
  const waiting = [...(request.items ?? [])];
  const until = performance.now() + LONGEST_MS;
  const lookups: ItemLookup[] = [];
  async function lookUp(): Promise<void> {
    for (let item = waiting.shift(); item && performance.now() < until; item = waiting.shift()) {
      const check = checks.get(nameOf(item.stage, item.id));
      if (!check) continue;
      const { finding, detail } = await checkItem(check, item, signal);
      lookups.push({ ...item, result: finding, detail });
    }
  }
  await Promise.all(Array.from({ length: CHECKS_AT_ONCE }, lookUp));
  return lookups;
}
