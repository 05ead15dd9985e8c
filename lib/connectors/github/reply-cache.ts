export interface Page<Value> {
  value: Value;
  /** The address of the next page. */
  next?: string;
}

interface Entry extends Page<unknown> {
  etag: string;
  checkedAt: number;
}

const MOST_CHARACTERS = 16_000_000;

/** What was read of each address, for conditional requests. Losing it costs requests, and nothing else. */
export class ReplyCache {
  private entries = new Map<string, Entry & { size: number }>();
  private size = 0;

  get(url: string): Entry | undefined {
    const entry = this.entries.get(url);
    // A map keeps its order, so the one that was used longest ago comes first.
    if (entry && this.entries.delete(url)) this.entries.set(url, entry);
    return entry;
  }

  set(url: string, entry: Entry): void {
    const size = url.length + JSON.stringify(entry).length;
    this.size += size - (this.entries.get(url)?.size ?? 0);
    this.entries.set(url, { ...entry, size });
    for (const [oldest, each] of this.entries) {
      if (this.size <= MOST_CHARACTERS) return;
      this.entries.delete(oldest);
      this.size -= each.size;
    }
  }
}
