import type { Phrase } from "@/lib/base/statement";
import { MOST_IN_A_ROW } from "@/lib/rules/decision/items";
import { runSays } from "@/lib/runner/system/run-says";
import type { Result, StageItems } from "./stage-items";

// A block is what stays in doubt if the journal is lost, so it is as small as the pace allows.
const SMALLEST_BLOCK = 10;
const BLOCK_LASTS_MS = 250;
const largestBlock = (listed: number): number => Math.min(1000, Math.max(50, Math.floor(listed / 200)));

export interface Turn {
  /** The item's place in the list. */
  index: number;
  /** A person has answered that an earlier attempt did not arrive. */
  wasInDoubt: boolean;
}

interface Block {
  /** The place after its last item. */
  end: number;
  number: number;
  told: Promise<void> | null;
}

/** Hands out the items of one list in order, and reserves them a block ahead. */
export class Batch {
  private cursor = 0;
  private readonly blocks: Block[] = [];
  private size = SMALLEST_BLOCK;
  private pace = { since: performance.now(), begun: 0 };
  private failuresInARow = 0;
  private isAbandoned = false;
  private turns: Promise<unknown> = Promise.resolve();
  private readonly inFlight = new Set<number>();

  constructor(
    private readonly items: StageItems,
    private readonly ids: string[],
  ) {}

  get isBusy(): boolean {
    return this.inFlight.size > 0;
  }

  /** The next item, whose attempt is on record; null when there is none that may be begun. */
  next(): Promise<Turn | null> {
    const turn = this.turns.then(() => this.take());
    this.turns = turn.catch(() => undefined);
    return turn;
  }

  finish(index: number, result: Result): void {
    if (!this.inFlight.delete(index)) return;
    this.items.finish(this.ids[index] as string, result);
    if (this.failuresInARow < MOST_IN_A_ROW)
      this.failuresInARow = result.state === "done" ? 0 : this.failuresInARow + 1;
  }

  /** Whoever worked on it is gone, so what they had begun is in doubt. */
  abandon(): void {
    this.isAbandoned = true;
    for (const index of this.inFlight) this.finish(index, { state: "in_doubt" });
  }

  /** Why it has stopped before the end of its list, if it has. */
  get stop(): Phrase | null {
    if (this.cursor >= this.ids.length) return null;
    return this.failuresInARow >= MOST_IN_A_ROW ? runSays("itemsInARow", { count: MOST_IN_A_ROW }) : this.items.halt;
  }

  get rest(): string {
    return this.items.describeRest(this.ids.map((id) => this.items.stateOf(id)))?.text ?? "";
  }

  private async take(): Promise<Turn | null> {
    const { items, ids } = this;
    for (let isCovered = false; ;) {
      const id = ids[this.cursor];
      if (id === undefined || this.stop || this.isAbandoned) return null;
      if (!items.isToTry(id)) {
        // Old refusals that lie apart in the list are not a row, though a resume comes to them one after another.
        if (items.stateOf(id) === "done_before") this.failuresInARow = 0;
        this.cursor += 1;
        isCovered = false;
      } else if (!isCovered) {
        const block = this.reserveAhead();
        // All is looked at again after a wait, because an answer may have come.
        if (block?.told) await block.told;
        else isCovered = await items.covers(block?.number, (id) => [...this.inFlight].some((at) => ids[at] === id));
      } else {
        const wasInDoubt = items.stateOf(id) === "answered_no";
        items.begin(id);
        this.pace.begun += 1;
        this.inFlight.add(this.cursor);
        return { index: this.cursor++, wasInDoubt };
      }
    }
  }

  /** Gives the block of the next item. The one after it is asked for meanwhile, so that no item waits for the server. */
  private reserveAhead(): Block | undefined {
    const { blocks, items, ids } = this;
    while (blocks[0] && blocks[0].end <= this.cursor) blocks.shift();
    const last = blocks.at(-1);
    let end = last?.end ?? this.cursor;
    if (blocks.length > 1 || last?.told || end >= ids.length || !items.canReserve) return blocks[0];

    this.keepPace();
    const wanted: string[] = [];
    for (; end < ids.length && wanted.length < this.size; end += 1)
      if (items.isToTry(ids[end] as string)) wanted.push(ids[end] as string);
    if (last && wanted.length === 0) return Object.assign(last, { end });
    const { number, told } = items.reserve(wanted);
    const block: Block = { end, number, told: told.then(() => void (block.told = null)) };
    blocks.push(block);
    return blocks[0];
  }

  private keepPace(): void {
    const [now, { since, begun }] = [performance.now(), this.pace];
    if (begun < SMALLEST_BLOCK) return;
    const fitting = Math.min((begun * BLOCK_LASTS_MS) / (now - since), 4 * this.size, largestBlock(this.ids.length));
    this.size = Math.max(SMALLEST_BLOCK, Math.floor(fitting));
    this.pace = { since: now, begun: 0 };
  }
}
