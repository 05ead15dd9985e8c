import { createHash } from "node:crypto";

const BYTES_AT_ONCE = 512;

/** Gives the same throws for the same seed. */
export class Dice {
  private bytes = Buffer.alloc(0);
  private thrown = 0;

  constructor(private readonly seed: string) {}

  /** A whole number from 0 to `limit - 1`. */
  below(limit: number): number {
    const at = (this.thrown++ * 2) % BYTES_AT_ONCE;
    if (at === 0) {
      this.bytes = createHash("shake256", { outputLength: BYTES_AT_ONCE })
        .update(`${this.seed} ${this.thrown}`)
        .digest();
    }
    return this.bytes.readUInt16BE(at) % limit;
  }

  oneIn(times: number): boolean {
    return this.below(times) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }
}
