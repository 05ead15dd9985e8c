import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import type { ServerApi } from "./api";
import { BIN } from "./server";

const STAND_IN = fileURLToPath(new URL("../fixtures/hermes.mjs", import.meta.url));
/** Above the highest that Linux or macOS gives out. */
export const NO_SUCH_PID = 5_000_000;

const COLUMNS = "id, job_id, source, pid, process_started_at, status, claimed_at, started_at, finished_at, error";
const newId = (bytes: number) => randomBytes(bytes).toString("hex");

/** As Hermes writes a time. */
export function hermesTime(at: number, offsetHours = 0): string {
  const offset = `${offsetHours < 0 ? "-" : "+"}${String(Math.abs(offsetHours)).padStart(2, "0")}:00`;
  return new Date(at + offsetHours * 3_600_000).toISOString().replace("Z", `000${offset}`);
}

export function agentOutput(name: string, response: string): string {
  const prompt = 'With nothing to report, answer "[SILENT]".\n\nThe last run said:\n\n## Response\n\nold news';
  return `# Cron Job: ${name}\n\n**Job ID:** x\n**Schedule:** y\n\n## Prompt\n\n${prompt}\n\n## Response\n\n${response}\n`;
}

export type HermesHome = ReturnType<typeof hermesHome>;

/** A home whose ledger stays open, as while Hermes runs: every row is in the write-ahead log alone. */
export function hermesHome({
  path = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "hermes-home-"))),
  columns = `${COLUMNS}, delivery_outcome, scheduled_instant`,
} = {}) {
  const write = (file: string, content: string) => {
    fs.mkdirSync(dirname(join(path, file)), { recursive: true });
    fs.writeFileSync(join(path, file), content);
  };
  const jobs: any[] = [];
  const saveJobs = () => {
    write("cron/jobs.next", JSON.stringify({ jobs, updated_at: hermesTime(Date.now()) }));
    fs.renameSync(join(path, "cron/jobs.next"), join(path, "cron/jobs.json"));
  };
  write("cron/ticker_heartbeat", `${Date.now() / 1000} 4242`);
  write("config.yaml", "model: [not parsed\ntimezone: UTC\n");
  const ledger = new Database(join(path, "cron/executions.db"));
  ledger.exec(`PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0; CREATE TABLE executions (${columns})`);

  return {
    path,
    ledger,
    write,
    jobs,
    saveJobs,
    job(fields: object = {}) {
      const id = newId(6);
      const schedule = { kind: "interval", minutes: 1440 };
      const job: any = { id, name: `job ${id}`, schedule, enabled: true, deliver: "slack:C1", ...fields };
      jobs.push(job);
      saveJobs();
      return job;
    },
    /** It takes a minute, unless it has not ended. */
    attempt(job: any, status: string, { at = Date.now() - 600_000, offset = 0, output = "", ...fields }: any = {}) {
      const [began, ended] = [hermesTime(at, offset), hermesTime(at + 60_000, offset)];
      const row = {
        id: newId(16),
        job_id: job.id,
        source: "builtin",
        pid: NO_SUCH_PID,
        status,
        claimed_at: began,
        started_at: status === "claimed" ? null : began,
        finished_at: ["claimed", "running"].includes(status) ? null : ended,
        ...fields,
      };
      const file = `cron/output/${job.id}/${ended.slice(0, 19).replace("T", "_").replaceAll(":", "-")}.md`;
      if (output) write(file, agentOutput(job.name, output));
      const names = Object.keys(row);
      ledger.prepare(`INSERT INTO executions (${names}) VALUES (${names.map((name) => `@${name}`)})`).run(row);
      return { ...row, file };
    },
    note(job: any, key: string, value: string) {
      const notepad = new Database(join(path, "cron/notepad.db"));
      notepad.exec("PRAGMA journal_mode = WAL");
      notepad.exec(
        "CREATE TABLE IF NOT EXISTS cron_notepad (job_id, key, value, updated_at, PRIMARY KEY (job_id, key))",
      );
      notepad.prepare("REPLACE INTO cron_notepad VALUES (?, ?, ?, ?)").run(job.id, key, value, hermesTime(Date.now()));
      notepad.close();
    },
    /** Every name in it, with its time and content. */
    fingerprint: () =>
      [".", ...fs.readdirSync(path, { recursive: true, encoding: "utf8" })].sort().map((name) => {
        const stat = fs.statSync(join(path, name));
        const content = stat.isFile() ? fs.readFileSync(join(path, name)) : "";
        return `${name} ${stat.mtimeMs} ${createHash("sha256").update(content).digest("hex")}`;
      }),
    /** The stand-in's calls of `cron run`. */
    calls(): { args: string[]; pid: number; token?: string }[] {
      const file = join(path, "calls");
      const lines = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
      return lines.filter(Boolean).map((line) => JSON.parse(line));
    },
    remove() {
      ledger.close();
      fs.rmSync(path, { recursive: true, force: true });
    },
  };
}

/** `resumegate sync hermes` as a process, with the stand-in for Hermes' own command. */
export function startSync(server: ServerApi, token: string, home: string, flags: string[] = [], env = {}) {
  const child = spawn(process.execPath, [BIN, "sync", "hermes", "--command", STAND_IN, ...flags], {
    env: {
      ...process.env,
      HERMES_TIMEZONE: "",
      HERMES_HOME: home,
      RESUMEGATE_URL: server.url,
      RESUMEGATE_TOKEN: token,
      ...env,
    },
  });
  let said = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (said += text));
  const ended = once(child, "close").then(([code]) => ({ code: code as number, said }));
  return { ended, said: () => said, stop: (signal: NodeJS.Signals = "SIGTERM") => (child.kill(signal), ended) };
}
