import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestClock } from "./clock";

const CRON = "/usr/sbin/cron";
const VERSIONS = "/usr/lib/postgresql";
/**
 * In a mount namespace of its own, cron neither sees this machine's crontabs nor changes them. Its time zone is some
 * seconds off UTC, so that its next minute begins in two seconds.
 */
const ALONE = `set -e
  for folder in /var/spool/cron/crontabs /etc/cron.d /run; do mount -t tmpfs none $folder; done
  : > /run/empty; mount --bind /run/empty /etc/crontab
  crontab -
  TZ=LOCAL-0:00:$(( (118 - $(date +%s) % 60) % 60 )) exec ${CRON} -f`;

/** It takes root, Debian's cron and Debian's PostgreSQL. */
export function canRunCron(): boolean {
  const canMount = spawnSync("unshare", ["--mount", "mount", "-t", "tmpfs", "none", "/run"]).status === 0;
  return canMount && existsSync(CRON) && existsSync(VERSIONS);
}

/** Installs the text with crontab(1), turns the clock to its next minute, and lets cron run until `until` has ended. */
export async function underCron(crontab: string, clock: TestClock, until: () => Promise<unknown>): Promise<void> {
  await clock.set(Math.ceil(clock.now() / 60_000) * 60_000);
  const cron = spawn("unshare", ["--mount", "sh", "-c", ALONE], { stdio: ["pipe", "inherit", "inherit"] });
  const ended = once(cron, "exit");
  const settings = Object.entries(clock.env).map(([name, value]) => `${name}='${value}'\n`);
  cron.stdin.end(settings.join("") + crontab);
  try {
    await Promise.race([until(), ended.then(([code]) => Promise.reject(new Error(`Cron ended with ${code}.`)))]);
  } finally {
    cron.kill();
    await ended;
  }
}

/** A PostgreSQL server that listens only on a socket in its own folder. */
export function startPostgresql() {
  const bin = join(VERSIONS, readdirSync(VERSIONS).sort().at(-1)!, "bin");
  const folder = mkdtempSync(join(tmpdir(), "resumegate-pg-"));
  const asOwner = (program: string, ...args: string[]) =>
    execFileSync("runuser", ["-u", "postgres", "--", join(bin, program), ...args], { cwd: "/", stdio: "ignore" });
  execFileSync("chown", ["postgres", folder]);
  asOwner("initdb", "--auth=trust", "--no-sync", folder);
  asOwner("pg_ctl", "start", "-w", "-D", folder, "-o", `-k ${folder} -c listen_addresses=`);
  return {
    folder,
    sql: (database: string, input: string | Buffer) =>
      execFileSync("psql", ["-XqAt", "-v", "ON_ERROR_STOP=1", "-h", folder, "-U", "postgres", database], { input })
        .toString()
        .trim(),
    stop() {
      asOwner("pg_ctl", "stop", "-m", "immediate", "-D", folder);
      rmSync(folder, { recursive: true });
    },
  };
}
