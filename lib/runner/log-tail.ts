const KEPT_BYTES = 64 * 1024;

/** The end of a run's output: as much as the server keeps. */
export class LogTail {
  private bytes = Buffer.alloc(0);

  add(chunk: Buffer): void {
    this.bytes = Buffer.concat([this.bytes, chunk]).subarray(-KEPT_BYTES);
  }

  toString(): string {
    return this.bytes.toString("utf8");
  }
}
