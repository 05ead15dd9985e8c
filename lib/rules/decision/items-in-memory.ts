import {
  advise,
  applyChange,
  noAdvice,
  type ItemAdvice,
  type ItemChange,
  type ItemTable,
  type ReportingRun,
} from "./item-changes";
import { newItem, retally, type Item, type ItemSource, type ItemTally } from "./items";

/** One stage's items with no database, for a drill and for the simulation. */
export class ItemsInMemory implements ItemTable {
  readonly tally: ItemTally;
  readonly items = new Map<string, Item>();

  constructor(stage: string) {
    this.tally = { stage, source: "once", revision: 0, groups: [], runs: [] };
  }

  find(id: string): Item | undefined {
    return this.items.get(id);
  }

  add(id: string, source: ItemSource): Item {
    const item = newItem(id, this.items.size + 1, source);
    this.change(null, item);
    return item;
  }

  change(before: Item | null, after: Item): void {
    retally(this.tally, before, after);
    this.items.set(after.key, after);
  }

  async changeAll(
    ...[{ notListedBy, from = 0, ...fields }, change]: Parameters<ItemTable["changeAll"]>
  ): Promise<void> {
    for (const item of this.items.values()) {
      if (item.position < from) continue;
      if (notListedBy && (item.state === "done" || item.listedBy === notListedBy)) continue;
      if (Object.entries(fields).every(([name, value]) => item[name as keyof Item] === value))
        this.change(item, change(item));
    }
  }

  remember: ItemTable["remember"] = (_, find) => find();

  async take(changes: ItemChange[], run: ReportingRun, advice: ItemAdvice = noAdvice()): Promise<ItemAdvice> {
    for (const change of changes) await applyChange(this, change, run);
    advise(advice, this, changes, run);
    return advice;
  }
}
