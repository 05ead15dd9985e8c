const LONGEST_STRING = 600;
const DEEPEST = 3;
const LONGEST_OBJECT = 1024 * 1024;

export type JsonObject = Record<string, unknown>;

/**
 * Finds the JSON objects in a stream of any length: one a line, indented, or the items of a list. Other lines are passed
 * over. An agent's one line can hold whole files, so long strings are cut and what lies deep inside is left out.
 */
export class JsonObjects {
  private kept = "";
  private depth = 0;
  private stringLength: number | null = null;
  private escaped = false;
  private skippingLine = false;
  private atLineStart = true;

  constructor(private readonly onObject: (object: JsonObject) => void) {}

  add(chunk: Buffer): void {
    // Byte by byte is safe: no part of a longer UTF-8 character looks like JSON's punctuation.
    for (let at = 0; at < chunk.length; at++) {
      if (this.skippingLine && (at = chunk.indexOf("\n", at)) < 0) return;
      const character = String.fromCharCode(chunk[at] as number);
      if (character === "\n") this.endLine();
      else if (this.stringLength !== null) this.addToString(character, this.stringLength);
      else this.addOutsideString(character);
      this.atLineStart = character === "\n";
    }
  }

  private endLine(): void {
    this.skippingLine = false;
    if (this.stringLength !== null) this.startOver();
  }

  private addToString(character: string, length: number): void {
    const closes = character === '"' && !this.escaped;
    this.escaped = character === "\\" && !this.escaped;
    this.stringLength = closes ? null : length + 1;
    if (this.depth > DEEPEST) return;
    if (closes && length > LONGEST_STRING) this.dropTornEscape();
    if (closes || length < LONGEST_STRING) this.keep(character);
  }

  private dropTornEscape(): void {
    this.kept = this.kept.slice(0, -LONGEST_STRING) + this.kept.slice(-LONGEST_STRING).replace(/\\+(u\w{0,3})?$/, "");
  }

  private addOutsideString(character: string): void {
    if (character === " " || character === "\t" || character === "\r") return;
    if (character === "{" && this.atLineStart) this.startOver();
    if (this.depth === 0 && character !== "{") {
      this.skippingLine = !"[],".includes(character);
      return;
    }

    if (character === '"') this.stringLength = 0;
    if (character === "}" || character === "]") this.depth--;
    if (this.depth <= DEEPEST) this.keep(character);
    if (character === "{" || character === "[") this.depth++;
    if (this.depth === 0) this.closeObject();
  }

  private keep(character: string): void {
    if (this.kept.length < LONGEST_OBJECT) this.kept += character;
  }

  private parseKept(): JsonObject | null {
    try {
      return JSON.parse(Buffer.from(this.kept, "latin1").toString("utf8")) as JsonObject;
    } catch {
      return null;
    }
  }

  private closeObject(): void {
    const object = this.parseKept();
    this.startOver();
    if (object) this.onObject(object);
  }

  private startOver(): void {
    this.kept = "";
    this.depth = 0;
    this.stringLength = null;
    this.escaped = false;
  }
}
