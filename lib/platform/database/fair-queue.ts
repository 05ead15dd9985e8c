import { MOST_REQUESTS_WAITING, tooMuchWaiting } from "@/lib/base/errors";

const MOST_RECORDS_WAITING = 50_000;

interface Line<Entry> {
  entries: Entry[];
  records: number;
}

/** A line for each caller, served in turns, so that a long one delays only its own caller. */
export class FairQueue<Entry extends { records: number }> {
  /** In the order of their turns. No line is empty. */
  private readonly lines = new Map<string, Line<Entry>>();

  get isEmpty(): boolean {
    return this.lines.size === 0;
  }

  /** Throws `too_many` where the caller's line is full. */
  add(caller: string, entry: Entry): void {
    const line = this.lines.get(caller) ?? { entries: [], records: 0 };
    if (line.entries.length >= MOST_REQUESTS_WAITING || line.records >= MOST_RECORDS_WAITING) throw tooMuchWaiting();
    line.entries.push(entry);
    line.records += entry.records;
    this.lines.set(caller, line);
  }

  /** Entries of up to `mostRecords` in all, or one that is larger by itself. */
  take(mostRecords: number): Entry[] {
    const taken: Entry[] = [];
    let records = 0;
    // A line that is set again goes to the back, and this loop comes to it once more.
    for (const [caller, line] of this.lines) {
      const entry = line.entries[0] as Entry;
      if ((records += entry.records) > mostRecords && taken.length > 0) break;
      taken.push(entry);
      line.entries.shift();
      line.records -= entry.records;
      this.lines.delete(caller);
      if (line.entries.length > 0) this.lines.set(caller, line);
    }
    return taken;
  }
}
