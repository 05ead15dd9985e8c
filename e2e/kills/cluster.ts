import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { until } from "../crash/until";
import { endProcess, removeFolder } from "../support/clean-up";
import { runOnPostgresql } from "../support/database";
import { freePort } from "../support/free-port";
import { CAN_MOUNT, mountDisks } from "./disks";

const DEBIAN = "/usr/lib/postgresql";
const debianVersions = existsSync(DEBIAN) ? readdirSync(DEBIAN).sort((a, b) => Number(b) - Number(a)) : [];
const PROGRAMS = [
  ...debianVersions.map((version) => join(DEBIAN, version, "bin")),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => existsSync(join(folder, "initdb")));
export const CAN_MAKE_CLUSTER = process.platform === "linux" && PROGRAMS !== undefined;

/** It ends with the test, however that ends, and it will not run as root. */
const AS_OWNER = [
  ...["setpriv", "--pdeathsig=QUIT"],
  ...(process.getuid?.() === 0 ? ["--reuid=65534", "--regid=65534", "--clear-groups"] : []),
];

const SETTINGS = {
  listen_addresses: "127.0.0.1",
  fsync: "on",
  // With both, a commit that nobody waits for stays in memory for a long time, where a kill destroys it.
  synchronous_commit: "off",
  wal_writer_delay: "10s",
  // So that the log always needs new files, and soon finds its disk full.
  wal_recycle: "off",
  max_wal_size: "32MB",
  min_wal_size: "2MB",
};

export type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** A PostgreSQL of the test's own, to kill. For root, its data and its write-ahead log each have a disk that can fill. */
export async function startCluster() {
  if (!PROGRAMS) throw new Error("PostgreSQL's initdb is neither in PATH nor where Debian puts it.");
  const folder = mkdtempSync(join(tmpdir(), "resumegate-cluster-"));
  const folders = { data: join(folder, "data"), wal: join(folder, "wal") };
  for (const each of Object.values(folders)) mkdirSync(each);
  for (const each of [folder, ...Object.values(folders)]) chmodSync(each, 0o777);
  const disks = CAN_MOUNT ? await mountDisks(Object.values(folders)) : null;
  const [dataDir, port] = [join(folders.data, "cluster"), await freePort()];
  const url = `postgresql://postgres@127.0.0.1:${port}/postgres`;
  let postmaster: ChildProcess | undefined;
  let [log, starts] = ["", 0];

  function command(program: string, ...args: string[]): [string, string[], { cwd: string }] {
    const [first, ...rest] = [...(disks?.enter ?? []), ...AS_OWNER, join(PROGRAMS!, program), ...args];
    return [first!, rest, { cwd: "/" }];
  }

  function launch() {
    const settings = Object.entries({ ...SETTINGS, port, unix_socket_directories: folder });
    postmaster = spawn(...command("postgres", "-D", dataDir, ...settings.map(([name, value]) => `--${name}=${value}`)));
    postmaster.stderr!.on("data", (text) => {
      log = (log + text).slice(-4000);
      if (String(text).includes("is ready to accept connections")) starts += 1;
    });
  }

  /** As its supervisor would: it gives up by itself on a full disk, and refuses to start beside its dying children. */
  function keepRunning() {
    return until(
      () => `PostgreSQL, which last wrote:\n${log}`,
      () => {
        if (!postmaster || postmaster.exitCode !== null || postmaster.signalCode !== null) launch();
        return runOnPostgresql(url, "SELECT 1").catch(() => false);
      },
    );
  }

  async function stop() {
    if (postmaster) await endProcess(postmaster, "SIGQUIT");
  }

  async function remove() {
    await stop();
    await disks?.unmount();
    await removeFolder(folder);
  }

  try {
    const options = ["--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C"];
    execFileSync(...command("initdb", ...options, "--wal-segsize=1", `--waldir=${folders.wal}/log`, dataDir));
    await keepRunning();
    // These come before the cluster's own setting, and are what somebody in search of speed would set.
    await runOnPostgresql(url, "ALTER DATABASE postgres SET synchronous_commit = off");
    await runOnPostgresql(url, "ALTER ROLE postgres SET synchronous_commit = off");
  } catch (error) {
    await remove();
    throw error;
  }

  return {
    url,
    socketUrl: `postgresql://postgres@localhost:${port}/postgres?host=${folder}`,
    keepRunning,
    stop,
    remove,
    /** Call it until it shows. */
    async fill(disk: keyof typeof folders) {
      disks!.fill(folders[disk]);
      // Uses up the log's files that are there already, which would take the load a long time.
      if (disk === "wal") await runOnPostgresql(url, "SELECT pg_switch_wal()").catch(() => undefined);
    },
    free: (disk: keyof typeof folders) => disks!.free(folders[disk]),
    /** One that serves a server, and is writing if any is. PostgreSQL then ends the others, and recovers by itself. */
    async killBackend() {
      const before = starts;
      await until("a backend", async () => {
        const [backend] = await runOnPostgresql(
          url,
          "SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'resumegate %' ORDER BY backend_xid IS NULL",
        );
        return backend && kill(backend.pid);
      });
      await until("PostgreSQL's recovery", () => starts > before, 10);
    },
    async killEveryProcess() {
      // Frozen, so that it starts no child after they are listed, and tells none that the others have died.
      postmaster!.kill("SIGSTOP");
      const children = execFileSync("pgrep", ["--parent", String(postmaster!.pid)], { encoding: "utf8" });
      for (const pid of children.trim().split("\n")) kill(Number(pid));
      await endProcess(postmaster!, "SIGKILL");
    },
  };
}

/** False for one that has just ended by itself. */
function kill(pid: number): boolean {
  try {
    return process.kill(pid, "SIGKILL");
  } catch {
    return false;
  }
}
