import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { endProcess, removeFolder } from "../support/clean-up";
import { ON_POSTGRESQL, createDatabase } from "../support/database";
import { BIN, startServer } from "../support/server";

const JOB = join(import.meta.dirname, "job.sh");

export interface SiteJob {
  name: string;
  needs: string[];
  host: number;
}

export type PlanSite = Awaited<ReturnType<typeof openSite>>;

/** Two hosts with an agent each, and the ledger that their jobs write. On PostgreSQL each host has its own server. */
export async function openSite() {
  const folder = mkdtempSync(join(tmpdir(), "resumegate-plans-"));
  const ledger = join(folder, "ledger");
  mkdirSync(join(folder, "traps"));
  writeFileSync(ledger, "");
  const database = await createDatabase(process.env.TEST_DATABASE_TEMPLATE);
  const env = { DATABASE_URL: database.url, RESUMEGATE_SECRET: randomBytes(24).toString("hex") };
  const servers = await Promise.all(Array.from({ length: ON_POSTGRESQL ? 2 : 1 }, () => startServer({ env })));
  const token = await servers[0]!.jobToken();
  const agents: ChildProcess[] = [];

  function onHost(host: number, args: string[]) {
    const home = join(folder, `host-${host}`);
    mkdirSync(home, { recursive: true });
    const address = { RESUMEGATE_URL: servers[host % servers.length]!.url, RESUMEGATE_TOKEN: token };
    const env = { HOME: home, PATH: "/usr/bin:/bin", ...address } as any;
    return spawn(process.execPath, [BIN, ...args], { cwd: home, env, stdio: "ignore" });
  }
  const startAgent = (host: number) => void (agents[host] = onHost(host, ["agent", "--name", `agent-${host}`]));

  return {
    servers,
    startAgent,
    /** As its crontab line would. Gives the exit code. */
    async start({ name, needs, host }: SiteJob, period: string): Promise<number> {
      const check = `grep -q "^wrote $RESUMEGATE_JOB $RESUMEGATE_PERIOD " ${ledger} || exit 3`;
      const flags = [
        "--job",
        name,
        "--period",
        period,
        "--check",
        check,
        ...needs.flatMap((need) => ["--needs", need]),
      ];
      return (await once(onHost(host, ["run", ...flags, "--", JOB, folder]), "exit"))[0];
    },
    setTrap: (job: string, period: string, when: "before" | "after") =>
      writeFileSync(join(folder, "traps", `${job}-${period}-${when}`), ""),
    /** Work that is done with no runner around it, so that only a record can tell of it. */
    writeElsewhere: (job: string, period: string) => appendFileSync(ledger, `wrote ${job} ${period} elsewhere 0\n`),
    lines: () =>
      readFileSync(ledger, "utf8")
        .split("\n")
        .filter(Boolean)
        .map((line) => {
          const [what, job, period, runId, pid] = line.split(" ") as [string, string, string, string, string];
          return { what, job, period, runId, pid: Number(pid) };
        }),
    async killAgent(host: number) {
      await endProcess(agents[host]!, "SIGKILL");
      startAgent(host);
    },
    async killServer(index: number) {
      await servers[index]!.kill();
      await servers[index]!.restart();
    },
    async close() {
      await Promise.all(agents.map((agent) => endProcess(agent)));
      await Promise.all(servers.map((server) => server.stop()));
      await database.drop();
      await removeFolder(folder);
    },
  };
}
