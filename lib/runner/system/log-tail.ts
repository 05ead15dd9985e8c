import { stripVTControlCharacters } from "node:util";

export const KEPT_BYTES = 64 * 1024;

/** Control characters that text does not have, with what lies close between them. Text in another encoding has none. */
// eslint-disable-next-line no-control-regex
const BINARY = /[\0-\x06\x0e-\x1a\x1c-\x1f](?:[^]{0,80}?[\0-\x06\x0e-\x1a\x1c-\x1f\ufffd])*/g;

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

  /** Adds a whole output as lines of their own that a person can read. */
  addLines(output: Buffer | string): void {
    const text = stripVTControlCharacters(
      output
        .toString()
        .replace(BINARY, "[binary data]\n")
        .replace(/\ufffd+/g, "\ufffd"),
    );
    if (text) this.add(Buffer.from(text.endsWith("\n") ? text : `${text}\n`));
  }

  /** Adds the end of another output under its heading, in no more than its share of the room. */
  addPart(heading: string, part: LogTail, sharers: number): void {
    if (part.length === 0) return;
    const head = Buffer.from(heading);
    const room = Math.max(1, Math.floor(KEPT_BYTES / sharers) - head.length);
    this.add(head);
    this.add(part.toBuffer().subarray(-room));
  }

  toBuffer(): Buffer {
    return this.bytes.subarray(0, this.length);
  }

  toString(): string {
    return this.bytes.toString("utf8", 0, this.length);
  }
}
