import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { BadList, ItemList, beginList, type Ended, type Turns } from "@/lib/runner/client/each";
import type { Turn } from "@/lib/runner/items/batch";
import { checkItem, type NamedItem } from "@/lib/runner/items/check-item";
import { Launcher, itemCommand } from "@/lib/runner/items/item-command";
import type { ItemCheck } from "@/lib/runner/state/item-journal";
import { StatedError, causeOf, phraseOf } from "@/lib/runner/system/cause-of";
import { runSays } from "@/lib/runner/system/run-says";
import { EXIT_CODES, REFUSED, say, stopSignal } from "./program";

export interface EachFlags {
  check?: string;
  jobs?: number;
  allowEmpty?: boolean;
}

async function* textOf(bytes: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  try {
    for await (const chunk of bytes) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw new BadList(runSays("listNotUtf8"));
  }
}

async function readIds(): Promise<string[]> {
  if (process.stdin.isTTY) throw new BadList(runSays("listNotGiven"));
  const list = new ItemList<null>();
  let number = 0;
  for await (const line of createInterface({ input: Readable.from(textOf(process.stdin)), crlfDelay: Infinity })) {
    number += 1;
    if (line.trim()) list.add(line, null, () => runSays("lineOfList", { number }));
  }
  return [...list.values.keys()];
}

/** The agent runs it later too, and must not look like a process of this run then. */
function checkOf(command: string): ItemCheck {
  const ofTheRun = {
    RESUMEGATE_RUN_ID: undefined,
    RESUMEGATE_RUN_SOCKET: undefined,
    RESUMEGATE_REPORT_FILE: undefined,
  };
  return { command, directory: process.cwd(), env: { ...process.env, ...ofTheRun } };
}

interface Work {
  turns: Turns;
  lineFor(item: NamedItem): string;
  check?: ItemCheck;
  signal: AbortSignal;
}

async function doItem(
  { turns, lineFor, check, signal }: Work,
  launcher: Launcher,
  { index, wasInDoubt }: Turn,
): Promise<Ended> {
  const id = turns.ids[index] as string;
  const item = { stage: turns.stage, id };
  // The person's No may be hours old.
  const before = wasInDoubt && check ? await checkItem(check, item, signal) : null;
  if (before?.finding === "found") return { index, state: "done", ...before };

  const code = await launcher.run(lineFor(item));
  if (code === 0) return { index, state: "done" };
  if (code === REFUSED) {
    say(`"${id}" was refused.`);
    return { index, state: "refused" };
  }
  say(`"${id}" is in doubt: its command ${code === null ? "was interrupted" : `exited with code ${code}`}.`);
  return { index, state: "in_doubt", ...(check && !signal.aborted && (await checkItem(check, item, signal))) };
}

/** After a signal, the item that is under way may finish, and no other is begun. */
async function workThrough(work: Work): Promise<void> {
  const { turns, signal } = work;
  const launcher = new Launcher();
  try {
    for (let turn = await turns.next(); turn;) {
      const ended = await doItem(work, launcher, turn);
      turn = await turns.next(ended, signal.aborted || launcher.isGone);
    }
  } finally {
    launcher.close();
  }
}

export async function each(command: string[], { check: checkLine, jobs = 1, allowEmpty }: EachFlags): Promise<number> {
  const check = checkLine === undefined ? undefined : checkOf(checkLine);
  let lineFor: Work["lineFor"] = () => "";
  const turns = await beginList(
    () => {
      try {
        // The shell ends an empty line with 0, which would read as "found".
        if (checkLine?.trim() === "") throw new StatedError(runSays("emptyInspection"));
        lineFor = itemCommand(command, process.env);
      } catch (error) {
        return Promise.reject(new BadList(phraseOf(error)));
      }
      return readIds();
    },
    { allowEmpty, check },
    process.env,
  );
  try {
    const work = { turns, lineFor, check, signal: stopSignal() };
    const workers = Array.from({ length: Math.min(jobs, turns.ids.length) }, () => workThrough(work));
    // Every item that is under way is waited for, also where one worker has lost the runner.
    const failure = (await Promise.allSettled(workers)).find((each) => each.status === "rejected");
    if (failure) throw failure.reason;
    const { stop, rest } = await turns.result();
    if (!rest) return EXIT_CODES.finished;
    say(`The list is not finished, with ${rest}. ${stop ?? ""}`);
  } catch (error) {
    say(causeOf(error));
  } finally {
    turns.close();
  }
  return EXIT_CODES.stopped;
}
