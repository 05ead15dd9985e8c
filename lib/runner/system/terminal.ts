import { createInterface } from "node:readline";

const ESCAPES: Record<string, string> = { "\n": "\\n", "\t": "\\t", "\r": "\\r" };

/** One line that cannot move the cursor, change colours or turn the text around. */
export function plainText(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (character) => ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function printLine(line = ""): void {
  process.stdout.write(`${plainText(line)}\n`);
}

/** The person has left: the input ended, or they pressed Ctrl-C. It is never an answer. */
export class PersonLeft extends Error {}

export interface Prompter {
  ask(question: string): Promise<string>;
  /** Asks until `read` takes the answer. What it throws is shown as the reason. */
  askUntil<Value>(question: string, read: (answer: string) => Value): Promise<Value>;
  close(): void;
}

export function openPrompter(): Prompter {
  const terminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  const reader = createInterface({ input: process.stdin, output: process.stdout, terminal, historySize: 0 });
  // Unlike question(), the iterator loses no line that arrives between two questions.
  const lines = reader[Symbol.asyncIterator]();
  let closed = false;
  reader.on("SIGINT", () => reader.close()).on("close", () => (closed = true));

  async function ask(question: string): Promise<string> {
    const prompt = `${plainText(question)} `;
    if (terminal && !closed) {
      reader.setPrompt(prompt);
      reader.prompt();
    } else process.stdout.write(prompt);
    const line = await lines.next();
    if (line.done || !terminal) printLine();
    if (line.done) throw new PersonLeft();
    return line.value.trim();
  }

  async function askUntil<Value>(question: string, read: (answer: string) => Value): Promise<Value> {
    for (;;) {
      const answer = await ask(question);
      try {
        return read(answer);
      } catch (error) {
        printLine(`  ${(error as Error).message}`);
      }
    }
  }

  return { ask, askUntil, close: () => reader.close() };
}
