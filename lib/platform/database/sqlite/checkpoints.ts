// A checkpoint copies the write-ahead log into the database file. Left to SQLite, it is part of a commit now and
// then, on the thread that serves everyone. Commits are synced in the log either way, so durability does not rest on it.
import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { Database } from "better-sqlite3";
import { namedTasks } from "@/lib/base/background";

const EVERY_MS = 500;
/** In pages of the log. SQLite's own threshold, and one beyond which it steps in after all. */
const [WORTH_COPYING, MOST_UNCOPIED] = [1000, 100_000];

// As text, because the server is one bundle. The connection is closed each time, so the thread can be ended at any rest.
const COPIER = `
const { parentPort, workerData } = require("node:worker_threads");
const Sqlite = require(workerData.library);
parentPort.on("message", (mode) => {
  const database = new Sqlite(workerData.file, { fileMustExist: true, timeout: 0 });
  try {
    database.pragma("synchronous = FULL");
    database.pragma("wal_checkpoint(" + mode + ")");
  } finally {
    database.close();
  }
  parentPort.postMessage(null);
});`;

/** Runs `work` while no transaction of ours is open. */
type BetweenWrites = <Result>(work: () => Result | Promise<Result>) => Promise<Result>;

/** Makes the writer's checkpoints on another thread. Gives the function that stops it. */
export function startCheckpoints(writer: Database, betweenWrites: BetweenWrites): () => Promise<void> {
  writer.pragma(`wal_autocheckpoint = ${MOST_UNCOPIED}`);
  const workerData = { file: writer.name, library: createRequire(import.meta.url).resolve("better-sqlite3") };
  let thread: Worker | undefined;
  let [pagesBefore, hasGrown] = [0, false];

  async function copy(mode: "PASSIVE" | "TRUNCATE"): Promise<void> {
    thread ??= new Worker(COPIER, { eval: true, execArgv: [], workerData }).on("error", () => (thread = undefined));
    thread.postMessage(mode);
    await once(thread, "message");
  }

  const readLog = (): { log: number; checkpointed: number } =>
    (writer.pragma("wal_checkpoint(NOOP)") as [{ log: number; checkpointed: number }])[0];

  async function look(): Promise<void> {
    const { log, checkpointed } = await betweenWrites(readLog);
    const isQuiet = log === pagesBefore;
    pagesBefore = log;
    if (log - checkpointed >= WORTH_COPYING) {
      hasGrown ||= log > 2 * WORTH_COPYING;
      // The log starts afresh only once all of it is copied. So writers wait, but only for what came during the second pass.
      await copy("PASSIVE");
      await copy("PASSIVE");
      await betweenWrites(() => copy("PASSIVE"));
    } else if (hasGrown && isQuiet) {
      await betweenWrites(() => copy("TRUNCATE"));
      hasGrown = false;
    }
  }

  const tasks = namedTasks(() => "SQLite's write-ahead log could not be copied into the database. Nothing is lost.");
  const timer = setInterval(() => tasks.begin("checkpoint", look), EVERY_MS).unref();
  return async () => {
    clearInterval(timer);
    await tasks.allEnded();
    await thread?.terminate();
  };
}
