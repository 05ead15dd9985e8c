const LONGEST_LINE = 2000;

/** Gives the start of each line of a stream that is no part of a JSON object. */
export class LogLines {
  private line = "";

  constructor(private readonly onLine: (line: string) => void) {}

  add(chunk: Buffer): void {
    for (const [at, part] of chunk.toString("latin1").split("\n").entries()) {
      if (at > 0) this.endLine();
      this.line += part.slice(0, LONGEST_LINE - this.line.length);
    }
  }

  endLine(): void {
    if (!/^\s*[{"]/.test(this.line)) this.onLine(this.line);
    this.line = "";
  }
}
