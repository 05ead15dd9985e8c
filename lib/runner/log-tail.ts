const KEPT_BYTES = 64 * 1024;

/** The end of a command's output, in one buffer: a new one for each chunk would pile up between collections. */
export class LogTail {
  private readonly bytes = Buffer.alloc(KEPT_BYTES);
  private length = 0;

  add(chunk: Buffer): void {
    const fresh = chunk.subarray(-KEPT_BYTES);
    const kept = Math.min(this.length, KEPT_BYTES - fresh.length);
    this.bytes.copyWithin(0, this.length - kept, this.length);
    this.length = kept + fresh.copy(this.bytes, kept);
  }

  toString(): string {
    return this.bytes.toString("utf8", 0, this.length);
  }
}
