import { Worker } from "node:worker_threads";

const EVERY_MS = 2000;

/** A thread of its own, because a long statement on SQLite holds up this one. A log that cannot be written stops nothing. */
const REPEATER = `
  const { parentPort, workerData: { began, everyMs } } = process.getBuiltinModule("node:worker_threads");
  const { writeSync } = process.getBuiltinModule("node:fs");
  let line;
  parentPort.on("message", (latest) => (line = latest));
  setInterval(() => {
    try {
      writeSync(2, line + " It has taken " + Math.round((Date.now() - began) / 1000) + " s so far.\\n");
    } catch {}
  }, everyMs);`;

/** How far a long piece of work on the database is. Its latest line is repeated on standard error until the work ends. */
export interface Progress {
  /** Shows at the next repeat. */
  note(line: string): void;
  /** Shows at once. */
  say(line: string): void;
}

export async function withProgress<Result>(
  work: (progress: Progress) => Promise<Result>,
  onLine: (line: string) => void = () => undefined,
): Promise<Result> {
  const workerData = { began: Date.now(), everyMs: EVERY_MS };
  const repeater: { thread?: Worker } = {};
  function note(line: string): void {
    repeater.thread ??= new Worker(REPEATER, { eval: true, execArgv: [], workerData }).on("error", () => undefined);
    repeater.thread.postMessage(line);
    onLine(line);
  }
  function say(line: string): void {
    note(line);
    console.error(line);
  }
  try {
    return await work({ note, say });
  } finally {
    await repeater.thread?.terminate();
  }
}

/** Gives a function to call with the number done. Each tenth of the way shows at once. */
export function counting(progress: Progress, doing: string, total: number, unit: string): (done: number) => void {
  let tenths = 0;
  return (done) => {
    const percent = Math.floor((100 * done) / Math.max(total, done, 1));
    const line = `${doing}: ${done} of ${total} ${unit} (${percent}%).`;
    if (Math.floor(percent / 10) > tenths) progress.say(line);
    else progress.note(line);
    tenths = Math.floor(percent / 10);
  };
}

export const SILENT: Progress = { note: () => undefined, say: () => undefined };

/** For work that is mostly too short to be worth a line. */
export const onlyWhenLong = ({ note }: Progress): Progress => ({ note, say: note });
