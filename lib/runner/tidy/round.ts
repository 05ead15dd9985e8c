import { appendFileSync, closeSync, fstatSync, ftruncateSync, openSync, readSync, rmSync } from "node:fs";
import { opendir } from "node:fs/promises";
import path from "node:path";
import { ifThere } from "@/lib/runner/system/files";

// A round visits all that a job's folder holds, a few entries at each start. The folder is listed once for a whole
// round, into a file that is used up from its end. An entry that a kill makes it miss is met in the next round.

/** As `folderName` makes them. */
const PERIOD_FOLDER = /^[\w-]{1,40}-[0-9a-f]{12}$/;
/** A period's folder that has been given up, and of which some may be left. */
export const GIVEN_UP = /^[\w-]{1,40}-[0-9a-f]{12}\.[0-9a-f]{8}\.removed$/;
export const TRACE = /^(starting|dead)\/[\w-]{1,60}\.jsonl(\.reported)?$/;

const LONGEST_LINE = 100;
const LINES_AT_ONCE = 2000;

const isEntry = (name: string): boolean => PERIOD_FOLDER.test(name) || GIVEN_UP.test(name) || TRACE.test(name);

export class Round {
  private readonly file: string;

  /** Only the holder of the job's lock for tidying may use it. */
  constructor(private readonly jobFolder: string) {
    this.file = path.join(jobFolder, "tidy", "round");
  }

  /** Up to `count` paths from the job's folder. None once the round is over. */
  take(count: number): string[] {
    const descriptor = ifThere(() => openSync(this.file, "r+"));
    if (descriptor === null) return [];
    try {
      const { size } = fstatSync(descriptor);
      const end = Buffer.alloc(Math.min(size, (count + 1) * LONGEST_LINE));
      readSync(descriptor, end, 0, end.length, size - end.length);
      const lines = end.toString("latin1").split("\n").slice(1).slice(-count);
      ftruncateSync(descriptor, size - (lines.length > 0 ? lines.join("\n").length + 1 : end.length));
      return lines.filter(isEntry);
    } finally {
      closeSync(descriptor);
    }
  }

  abandon(): void {
    rmSync(this.file, { force: true });
  }

  /** Lists the folder, and gives the first `count` entries. Most rounds have no more, and write nothing. */
  async begin(count: number, isWanted: (entry: string) => boolean): Promise<string[]> {
    const found: string[] = [];
    const putOff = (): void => {
      const later = found.splice(count).map((entry) => `\n${entry}`);
      if (later.length > 0) appendFileSync(this.file, later.join(""));
    };
    for (const prefix of ["starting/", "dead/", ""]) {
      const listing = await opendir(path.join(this.jobFolder, prefix), { bufferSize: LINES_AT_ONCE }).catch(() => null);
      for (let each = listing?.readSync(); each; each = listing?.readSync()) {
        const entry = prefix + each.name;
        if ((prefix ? each.isFile() : each.isDirectory()) && isEntry(entry) && isWanted(entry)) found.push(entry);
        if (found.length < count + LINES_AT_ONCE) continue;
        putOff();
        // The command's output passes through this process.
        await new Promise(setImmediate);
      }
      listing?.closeSync();
    }
    putOff();
    return found;
  }
}
