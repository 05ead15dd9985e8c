import { chmod, lstat, readdir, rmdir, unlink } from "node:fs/promises";
import path from "node:path";
import { chunks } from "@/lib/base/collections";

const FILES_AT_ONCE = 64;

/**
 * Removes a folder with all that is in it. Unlike `rm`, it opens folders that a job has made read-only, and throws
 * rather than enter a disk that is mounted inside. It follows no link, and another process may be removing it too.
 */
export async function removeTree(folder: string, signal: AbortSignal, device?: number): Promise<void> {
  const stats = await lstat(folder).catch(unlessGone);
  if (!stats) return;
  if (!stats.isDirectory()) return unlink(folder).catch(unlessGone);
  if (stats.dev !== (device ?? stats.dev)) throw new Error(`Another disk is mounted at ${folder}.`);
  if ((stats.mode & 0o700) !== 0o700) await chmod(folder, 0o700).catch(unlessGone);

  const entries = (await readdir(folder, { withFileTypes: true }).catch(unlessGone)) ?? [];
  for (const some of chunks(entries, FILES_AT_ONCE)) {
    signal.throwIfAborted();
    await Promise.all(
      some.map((entry) => {
        const file = path.join(folder, entry.name);
        return entry.isDirectory() ? removeTree(file, signal, stats.dev) : unlink(file).catch(unlessGone);
      }),
    );
  }
  await rmdir(folder).catch(unlessGone);
}

function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}
