import { createInterface } from "node:readline";
import { plainText, printLine } from "./plain-text";

/** The person has left: the input ended, or they pressed Ctrl-C. It is never an answer. */
export class Left extends Error {}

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
    if (line.done) throw new Left();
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
