import { createHash } from "node:crypto";
import { constants } from "node:fs";
import { lstat, open, opendir, stat } from "node:fs/promises";
import path from "node:path";
import { asDetail, type Phrase, type Statement } from "@/lib/base/statement";
import { causeOf } from "@/lib/runner/system/cause-of";
import { findingSays } from "@/lib/runner/system/finding-says";

const LONGEST_LOOK_SECONDS = 30;
const NEWLINE = 0x0a;

type FileLook =
  | { result: "found"; modifiedAt: string; bytes: number; lines: number; sha256: string }
  | { result: "absent" | "cannot_tell"; detail: string; detailStatement?: Statement };

/** Reads a file through once, without holding it in memory. A share that hangs costs the time limit, and no more. */
export async function lookAtFile(file: string, limitSeconds = LONGEST_LOOK_SECONDS): Promise<FileLook> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), limitSeconds * 1000);
  const tooSlow = new Promise<FileLook>((resolve) =>
    limit.signal.addEventListener("abort", () =>
      resolve(cannotTell(findingSays("readTooSlow", { seconds: limitSeconds }))),
    ),
  );
  const look = read(file, limit.signal)
    .catch((error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? judgeMissing(file) : Promise.reject(error)))
    .catch((error: unknown) => cannotTell(causeOf(error)));
  return Promise.race([tooSlow, look]).finally(() => clearTimeout(timer));
}

function cannotTell(detail: Phrase): FileLook {
  return { result: "cannot_tell", ...asDetail(detail) };
}

async function read(file: string, signal: AbortSignal): Promise<FileLook> {
  // Even opening a pipe or a device can disturb whoever uses it.
  const before = await stat(file);
  if (!before.isFile()) return cannotTell(findingSays("notPlainFile"));

  const handle = await open(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const hash = createHash("sha256");
    let [bytes, lines, lastByte] = [0, 0, NEWLINE];
    for await (const chunk of handle.createReadStream({ autoClose: false }) as AsyncIterable<Buffer>) {
      signal.throwIfAborted();
      hash.update(chunk);
      bytes += chunk.length;
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) lines += 1;
      lastByte = chunk.at(-1) ?? lastByte;
    }
    const after = await handle.stat();
    if (after.mtimeMs !== before.mtimeMs || after.size !== before.size) return cannotTell(findingSays("beingWritten"));
    if (lastByte !== NEWLINE) lines += 1;
    return { result: "found", modifiedAt: after.mtime.toISOString(), bytes, lines, sha256: hash.digest("hex") };
  } finally {
    await handle.close();
  }
}

/** "No such file" is also what an unmounted share says. Absent takes a folder that is plainly in service. */
async function judgeMissing(file: string): Promise<FileLook> {
  if (await lstat(file).catch(() => null)) return cannotTell(findingSays("brokenLink"));
  const folder = path.dirname(file);
  const own = await stat(folder).catch(() => null);
  if (!own) return cannotTell(findingSays("folderMissing"));

  const listing = await opendir(folder);
  const hasOthers = await listing.read().finally(() => listing.close());
  const isMounted = own.dev !== (await stat(`${folder}/..`)).dev;
  if (hasOthers || isMounted) return { result: "absent", ...asDetail(findingSays("notInFolder")) };
  return cannotTell(findingSays("folderEmpty"));
}
