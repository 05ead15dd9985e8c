import { lstatSync, mkdirSync, readdirSync, readlinkSync, renameSync, rmSync, rmdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { jobFolder, type StoredJob } from "./period-folder";

const entryAt = (file: string): ReturnType<typeof lstatSync> => lstatSync(file, { throwIfNoEntry: false });

/** Where both have a file of one name, the one that moves is the later. */
function moveInto(from: string, to: string): void {
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [path.join(from, entry.name), path.join(to, entry.name)];
    if (entry.isDirectory() && entryAt(target)) moveInto(source, target);
    else renameSync(source, target);
  }
  rmdirSync(from);
}

/**
 * Gives all of a job's names one folder, with links to it, so that its locks, journals and work folders hold under each
 * of them. The oldest folder stays where it is, because runs may be using it.
 */
export function shareJobFolder(job: StoredJob, names: string[]): void {
  const folders = [...new Set(names.map((name) => jobFolder({ ...job, name })))];
  const own = jobFolder(job);
  // The job that had both names has been deleted, and this is another.
  if (entryAt(own)?.isSymbolicLink() && !folders.includes(path.resolve(own, "..", readlinkSync(own)))) rmSync(own);
  if (folders.length === 1) return;

  const shared = folders.find((folder) => entryAt(folder)?.isDirectory()) ?? own;
  mkdirSync(shared, { recursive: true });
  for (const folder of folders.filter((each) => each !== shared && !entryAt(each)?.isSymbolicLink())) {
    if (entryAt(folder)) moveInto(folder, shared);
    symlinkSync(path.basename(shared), folder);
  }
}
