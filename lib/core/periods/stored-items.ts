import { chunks, memoize } from "@/lib/base/collections";
import { maskName } from "@/lib/base/mask-secrets";
import { pacer } from "@/lib/base/slices";
import type { Item as ItemRow, Row, Tx } from "@/lib/platform/database/driver";
import { IDS_AT_ONCE, findRows, query, saveRows, updateRows } from "@/lib/platform/database/sql";
import type { EarlierWork, ItemFilter, ItemTable } from "@/lib/rules/decision/item-changes";
import { newItem, retally, type Item, type ItemSource, type ItemTally } from "@/lib/rules/decision/items";
import { ofStage } from "@/lib/rules/decision/stages";
import { changeRow, itemSummaryOf, type ItemSummary, type Period } from "./period";

/** A pass over all of a period's items goes by position, so that its cost rests on no query plan. */
const POSITIONS_AT_ONCE = 1000;

export type StoredItem = Item & Pick<ItemRow, "id" | "stage">;

export function itemFromRow(row: ItemRow): StoredItem {
  const times = { answeredAt: row.answeredAt?.getTime() ?? null, probedAt: row.probedAt?.getTime() ?? null };
  return Object.assign(row, times) as unknown as StoredItem;
}

const toDate = (time: number | null): Date | null => (time === null ? null : new Date(time));

/** A resume with a thousand lists would otherwise read every item for each. It may be large, so it is held weakly. */
let lastEarlierWork: { name: string; work: WeakRef<EarlierWork> } | undefined;

/** A period's items, for one change under its job's lock. Nothing is stored for certain until `save`. */
export class PeriodItems {
  readonly summary: ItemSummary;
  private readonly loaded = new Map<string, Item>();
  private readonly unsaved = new Map<string, [stage: string, item: Item | null]>();
  private readonly keyOf = memoize(100_000, maskName);

  constructor(
    private readonly tx: Tx,
    private readonly period: Period,
  ) {
    this.summary = itemSummaryOf(period.row) ?? { tallies: [], count: 0, received: [], effects: null };
  }

  private rowId({ stage }: ItemTally, key: string): string {
    return `${this.period.row.id}\n${stage}\n${key}`;
  }

  /** A stage's items, with those of these IDs loaded. `source` is for a stage that has none yet. */
  async open(stage: string, ids: string[] = [], source: ItemSource = "effects"): Promise<StageTable> {
    const { tallies } = this.summary;
    const known = tallies.find(ofStage(stage));
    const tally = known ?? { stage, source, revision: 0, groups: [], runs: [] };
    if (!known) tallies.push(tally);
    const idOf = (id: string): string => this.rowId(tally, this.keyOf(id));
    const missing = known ? [...new Set(ids.map(idOf))].filter((id) => !this.loaded.has(id)) : [];
    for (const row of await findRows("Item", "id", missing)) this.loaded.set(row.id, itemFromRow(row));

    return {
      tally,
      find: (id) => this.loaded.get(idOf(id)),
      add: (id, from) => {
        const item = newItem(this.keyOf(id), ++this.summary.count, from);
        this.loaded.set(idOf(id), item);
        this.put(tally, null, item);
        return item;
      },
      change: (before, after) => this.put(tally, before, after),
      changeAll: (filter, change) => this.changeAll(tally, filter, change),
      remember: async (runId, find) => {
        const others = this.summary.received.filter(([id]) => id !== runId);
        const name = JSON.stringify([this.rowId(tally, runId), others]);
        const work = (lastEarlierWork?.name === name && lastEarlierWork.work.deref()) || (await find());
        lastEarlierWork = { name, work: new WeakRef(work) };
        return work;
      },
    };
  }

  private put(tally: ItemTally, before: Item | null, after: Item | null): void {
    if (before === after) return;
    const id = this.rowId(tally, (before ?? (after as Item)).key);
    retally(tally, before, after);
    this.unsaved.set(id, [tally.stage, after]);
    if (!after) this.loaded.delete(id);
    else if (this.loaded.has(id)) this.loaded.set(id, after);
  }

  private async changeAll(tally: ItemTally, filter: ItemFilter, change: (item: Item) => Item | null): Promise<void> {
    const { notListedBy, from = 1, ...columns } = filter;
    const conditions = [
      ...Object.keys(columns).map((column) => `AND "${column}" = ?`),
      ...(notListedBy ? [`AND "state" <> 'done' AND COALESCE("listedBy", '') <> ?`] : []),
    ];
    const sql = `SELECT * FROM "Item" WHERE "periodId" = ? AND "position" > ? AND "position" <= ? AND "stage" = ? ${conditions.join(" ")}`;
    const values = [tally.stage, ...Object.values(columns), ...(notListedBy ? [notListedBy] : [])];
    const pace = pacer();
    for (let after = from - 1; after < this.summary.count; after += POSITIONS_AT_ONCE) {
      await this.saveRows();
      const rows = await query<ItemRow>(sql, this.period.row.id, after, after + POSITIONS_AT_ONCE, ...values);
      for (const item of rows.map(itemFromRow)) this.put(tally, item, change(item));
      await pace();
    }
  }

  private async saveRows(): Promise<void> {
    const changed = [...this.unsaved];
    this.unsaved.clear();
    const periodId = this.period.row.id;
    const rows = changed.flatMap<Row>(([id, [stage, item]]) =>
      item
        ? Object.assign({ id, periodId, stage } as Row, item, {
            answeredAt: toDate(item.answeredAt),
            probedAt: toDate(item.probedAt),
          })
        : [],
    );
    await saveRows(this.tx, "Item", rows);
    const removed = changed.flatMap(([id, [, item]]) => (item ? [] : id));
    for (const some of chunks(removed, IDS_AT_ONCE)) await this.tx.item.deleteMany({ where: { id: { in: some } } });
  }

  /** Stores the items. Their tally is stored with the period, when that is settled. */
  async save(): Promise<void> {
    await this.saveRows();
    changeRow(this.period, { items: JSON.stringify(this.summary) });
  }
}

export interface StageTable extends ItemTable {
  /** Null removes an item. */
  changeAll(filter: ItemFilter, change: (item: Item) => Item | null): Promise<void>;
}

/** For retention. Each tally's revision stays, so the period keeps its version, and is from then on asked about as a whole. */
export async function removeItems(tx: Tx, periodIds: string[]): Promise<void> {
  const emptied = (await findRows("Period", "id", periodIds)).flatMap((row) => {
    const summary = itemSummaryOf(row);
    const tallies = summary?.tallies.map((tally) => ({ ...tally, groups: [], runs: [] }));
    return summary ? { id: row.id, items: JSON.stringify({ ...summary, tallies }) } : [];
  });
  if (emptied.length === 0) return;
  await tx.item.deleteMany({ where: { periodId: { in: emptied.map(({ id }) => id) } } });
  await updateRows(tx, "Period", emptied);
}
