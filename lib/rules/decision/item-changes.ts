import {
  MOST_IN_A_ROW,
  attempted,
  begunAnew,
  mayBeDone,
  mayBeTried,
  released,
  reserved,
  standingOf,
  type Attempt,
  type Item,
  type ItemContext,
  type ItemRun,
  type ItemSource,
  type ItemTally,
} from "./items";
import { itemContext } from "./judge-items";
import { isRepeatSafe } from "./stages";
import type { PeriodFacts } from "./types";

/** What a run tells of its items, in the order in which it happened. */
export type ItemChange = { stage: string } & (
  | { kind: "listed"; ids: string[] }
  /** The list is whole. */
  | { kind: "list_ended" }
  | { kind: "reserved"; ids: string[] }
  | ({ kind: "tried"; id: string } & Omit<Attempt, "runId">)
  /** The run has done nothing in this stage but what it has told. `ranThrough`: and no failure kept it from a further list. */
  | { kind: "ended"; ranThrough?: boolean }
);

export function idsOf(change: ItemChange): string[] {
  return "ids" in change ? change.ids : "id" in change ? [change.id] : [];
}

export type ItemFilter = Partial<Pick<Item, "state" | "runId" | "source" | "leftOut">> & {
  notListedBy?: string;
  /** The first position to look at. */
  from?: number;
};

/** What the other runs have left, as one run's new IDs are compared with it. */
export interface EarlierWork {
  /** Of the IDs that may be done. */
  likenesses: Set<string>;
  hasUntried: boolean;
}

/** One stage's items, wherever they are kept. */
export interface ItemTable {
  tally: ItemTally;
  /** It has to have been loaded. */
  find(id: string): Item | undefined;
  add(id: string, source: ItemSource): Item;
  change(before: Item, after: Item): void;
  changeAll(filter: ItemFilter, change: (item: Item) => Item): Promise<void>;
  /** Gives what `find` does. It may be kept while only this run tells anything. */
  remember(runId: string, find: () => Promise<EarlierWork>): Promise<EarlierWork>;
}

export interface ReportingRun {
  runId: string;
  context: ItemContext;
  isRepeatSafe: boolean;
  /** A lead has allowed it to do the whole stage again. */
  repeats: boolean;
  /** An earlier run may have worked on IDs that were never heard of here. */
  doubtsNewIds: boolean;
}

export function reportingRun(
  facts: PeriodFacts,
  { runId, stage, repeatStages }: { runId: string; stage: string; repeatStages: string[] },
  now: number,
): ReportingRun {
  const continued = facts.orders.flatMap((order) => (order.runId === null ? [] : (order.inherits.continues ?? [])));
  const repeats = repeatStages.includes(stage);
  return {
    runId,
    context: itemContext(facts, now),
    isRepeatSafe: isRepeatSafe(facts.job.stages, stage),
    repeats,
    doubtsNewIds: !repeats && continued.some((each) => each.stage === stage && each.restInDoubt),
  };
}

async function partOf(table: ItemTable, { runId, repeats }: ReportingRun): Promise<ItemRun> {
  const known = table.tally.runs.find((run) => run.runId === runId);
  if (known) return known;
  if (repeats) await table.changeAll({ leftOut: false }, begunAnew);
  const part: ItemRun = { runId, open: true, edge: null };
  table.tally.runs.push(part);
  return part;
}

/** What stays of an ID when a spreadsheet or a changed query spells it another way. */
function likenessOf(id: string): string {
  return id
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^[\p{P}\p{S}\s0]+|[\p{P}\p{S}\s]+$/gu, "");
}

/**
 * A new ID may be an old one in another spelling, and would then be sent twice. It is in doubt where it looks like one that
 * an earlier run may have done, and where the list has lost its untried items and shares no ID with the earlier ones.
 */
async function doubtRespellings(table: ItemTable, part: ItemRun, { runId, context }: ReportingRun): Promise<void> {
  const { firstNew } = part;
  part.firstNew = undefined;
  if (firstNew === undefined || table.tally.runs.length === 1) return;
  const { likenesses, hasUntried } = await table.remember(runId, async () => {
    const earlier: EarlierWork = { likenesses: new Set(), hasUntried: false };
    await table.changeAll({}, (item) => {
      if (item.runId !== runId && mayBeDone(item)) earlier.likenesses.add(likenessOf(item.key));
      earlier.hasUntried ||= item.listedBy !== runId && standingOf({ ...item, vanished: true }, context) === "vanished";
      return item;
    });
    return earlier;
  });
  if (likenesses.size === 0) return;
  const isAnotherList = hasUntried && !part.hasKnownIds;
  await table.changeAll({ state: "not_tried", from: firstNew }, (item) =>
    isAnotherList || likenesses.has(likenessOf(item.key)) ? { ...item, state: "in_doubt" } : item,
  );
}

/** Then an item that one list lacks may be in the next. */
function hasSeveralLists({ runs }: ItemTally): boolean {
  return runs.some(({ lists = 0 }) => lists > 1);
}

/** Keyed effects are left aside, because the run's record may not have brought their end yet. */
async function countUnreached(table: ItemTable, { runId, context }: ReportingRun): Promise<number> {
  let count = 0;
  await table.changeAll({ leftOut: false, notListedBy: runId }, (item) => {
    if (item.source !== "effects" && standingOf(item, context) !== "done") count += 1;
    return item;
  });
  return count;
}

/** Takes one change into its stage's items. */
export async function applyChange(table: ItemTable, change: ItemChange, run: ReportingRun): Promise<void> {
  const { tally } = table;
  const { runId, context } = run;
  const isFirstWord = !tally.runs.some((each) => each.runId === runId);
  const part = await partOf(table, run);
  // News that only bears out a person's answers voids none of them.
  const told = (before: Item, after: Item): Item => {
    if (standingOf(before, context) !== standingOf(after, context)) tally.revision += 1;
    return after;
  };
  const itemNamed = (id: string, source: ItemSource): Item => {
    const known = table.find(id);
    if (!known) tally.revision += 1;
    return known ?? table.add(id, source);
  };
  const markVanished = (): Promise<void> =>
    table.changeAll({ source: "list", notListedBy: runId }, (item) => told(item, { ...item, vanished: true }));
  if (tally.source !== "list") tally.source = change.kind === "listed" ? "list" : "once";
  part.open = change.kind !== "ended";

  switch (change.kind) {
    case "listed":
      for (const id of change.ids) {
        const isNew = !table.find(id);
        const item = itemNamed(id, "list");
        if (isNew) part.firstNew ??= item.position;
        else part.hasKnownIds = true;
        if (item.state === "done") continue;
        const state = isNew && run.doubtsNewIds ? "in_doubt" : item.state;
        table.change(item, told(item, { ...item, state, source: "list", listedBy: runId, vanished: false }));
      }
      return;
    case "list_ended":
      part.lists = (part.lists ?? 0) + 1;
      if (tally.runs.length > 1 && !hasSeveralLists(tally)) await markVanished();
      return doubtRespellings(table, part, run);
    case "reserved": {
      const items = change.ids.map((id) => itemNamed(id, "once"));
      const granted = items.filter((item) => mayBeTried(item, context, run.isRepeatSafe));
      for (const item of granted) table.change(item, told(item, reserved(item, runId, context)));
      if (granted.length > 0) part.edge = granted.slice(-MOST_IN_A_ROW).map(({ position }) => [position, false]);
      return;
    }
    case "tried": {
      const item = itemNamed(change.id, "once");
      return table.change(item, told(item, attempted(item, { ...change, runId }, context)));
    }
    case "ended":
      await table.changeAll({ state: "reserved", runId }, (item) => told(item, released(item)));
      if (!change.ranThrough || tally.runs.length === 1) return;
      if (isFirstWord) part.wasSilent = true;
      else if (hasSeveralLists(tally)) await markVanished();
      part.unreached = await countUnreached(table, run);
  }
}

/** What a run has to know of the IDs that it lists or reserves. */
export interface ItemAdvice {
  done: string[];
  /** In doubt from another run. A person has to answer for them first. */
  held: string[];
  /** A person has answered that they did not arrive. They may have since. */
  answeredNo: string[];
  leftOut: string[];
  /** Once it has gone through its stage: how many items of earlier runs it did not come to. */
  unreached?: number;
}

export function noAdvice(): ItemAdvice {
  return { done: [], leftOut: [], held: [], answeredNo: [] };
}

/** Adds to the advice what these changes call for. */
export function advise(advice: ItemAdvice, table: ItemTable, changes: ItemChange[], run: ReportingRun): void {
  advice.unreached = table.tally.runs.find(({ runId }) => runId === run.runId)?.unreached;
  for (const id of changes.filter(({ kind }) => kind !== "tried").flatMap(idsOf)) {
    const item = table.find(id);
    if (!item) continue;
    const standing = standingOf(item, run.context);
    if (standing === "done") advice.done.push(id);
    else if (standing === "left_out") advice.leftOut.push(id);
    else if (item.runId !== run.runId && !mayBeTried(item, run.context, run.isRepeatSafe)) advice.held.push(id);
    else if (item.answer === "no") advice.answeredNo.push(id);
  }
}
