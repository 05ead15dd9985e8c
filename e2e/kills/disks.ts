import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { statfsSync } from "node:fs";
import { endProcess } from "../support/clean-up";

export const CAN_MOUNT = spawnSync("unshare", ["--mount", "mount", "-t", "tmpfs", "none", "/mnt"]).status === 0;

const ROOMY = "4g";

/** Makes each folder a file system of its own, for the commands that begin with `enter`. Nobody else sees them. */
export async function mountDisks(folders: string[]) {
  const script = `for disk; do mount -t tmpfs -o size=${ROOMY} none "$disk" || exit; done; echo mounted; exec cat`;
  const holder = spawn("unshare", ["--mount", "sh", "-c", script, "sh", ...folders]);
  await Promise.race([once(holder.stdout, "data"), once(holder, "exit")]);
  if (holder.exitCode !== null) throw new Error(`The disks were not mounted: ${holder.stderr.read()}`);
  const enter = ["--mount", `--target=${holder.pid}`];
  const resize = (folder: string, size: string | number) =>
    spawnSync("nsenter", [...enter, "mount", "-o", `remount,size=${size}`, folder]).status === 0;

  return {
    enter: ["nsenter", ...enter],
    /** Shrinks it to what it holds. That fails while a file grows, and a removed file makes room, so call it again. */
    fill(folder: string) {
      const { blocks, bfree, bsize } = statfsSync(`/proc/${holder.pid}/root${folder}`);
      if (bfree > 0) resize(folder, (blocks - bfree) * bsize);
    },
    free(folder: string) {
      if (!resize(folder, ROOMY)) throw new Error(`${folder} could not be given room.`);
    },
    unmount: () => endProcess(holder),
  };
}
