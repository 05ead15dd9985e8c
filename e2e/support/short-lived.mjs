import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, statfsSync } from "node:fs";

/**
 * Node's flags for a process that lives for seconds. V8 would spend a third of its time on optimising code and on
 * growing the heap, and never win that back. The packed file's test and the benchmarks run without them.
 */
export const SHORT_LIVED = [
  ...["--no-opt", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering", "--no-flush-bytecode"],
  ...["--min-semi-space-size=16", "--initial-old-space-size=128", "--single-threaded-gc"],
];

const MEMORY = "/dev/shm";
const ROOM_BYTES = 2 * 1024 ** 3;

/** In a container, that folder is usually small, and no program in it may be run. */
function canWorkInMemory() {
  if (process.platform !== "linux" || !existsSync(MEMORY)) return false;
  if (/ \/dev\/shm .*noexec/.test(readFileSync("/proc/mounts", "utf8"))) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  return bavail * bsize > ROOM_BYTES;
}

/** A suite starts thousands of processes. This saves each of them work that no test looks at. */
export function lightenEnvironment() {
  // Node 20 reads that file at every start, and the tests reach nothing that it vouches for.
  delete process.env.NODE_EXTRA_CA_CERTS;
  // Each commit and each journal entry waits for the disk. Tests kill processes, but none cuts the power.
  if (process.env.TMPDIR || !canWorkInMemory()) return;
  const folder = (process.env.TMPDIR = mkdtempSync(`${MEMORY}/resumegate-`));
  // Like /tmp, for the programs that run as another user.
  chmodSync(folder, 0o1777);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
}
