import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { onTestFinished } from "vitest";
import type { ServerApi } from "./api";
import { endProcess } from "./clean-up";
import { onCall } from "./example-on-call";
import { shellHost } from "./shell-host";

export const PERIOD = "2026-10-02";

/** A host on which a scheduler starts shell lines. `$RUN` in a line is the start of its job's wrapped command. */
export async function lineHost(server: ServerApi) {
  const job = `line-${randomUUID()}`;
  const { home, write } = shellHost();
  const env = {
    HOME: home,
    PATH: `${home}:/usr/bin:/bin`,
    RESUMEGATE_URL: server.url,
    RESUMEGATE_TOKEN: await server.jobToken([job]),
    JOB: job,
    RUN: `resumegate run --job ${job} --period ${PERIOD}`,
  };
  const person = onCall(server.api, job, PERIOD);
  const read = (name: string) => (existsSync(path.join(home, name)) ? readFileSync(path.join(home, name), "utf8") : "");

  /** Its input stays open until the test ends it. */
  function start(line: string, shell = "/bin/sh") {
    const child = spawn(shell, ["-c", line], { cwd: home, env: env as any });
    onTestFinished(() => endProcess(child));
    child.stdin.on("error", () => undefined);
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
    return { child, printed, ended: once(child, "close").then(([code]) => ({ code, ...printed })) };
  }
  function run(line: string, input: string | Buffer = "", shell?: string) {
    const { child, ended } = start(line, shell);
    child.stdin.end(input);
    return ended;
  }
  async function records(): Promise<any[]> {
    const { items } = await server.ok("GET", "/records", { query: { job, period: PERIOD } });
    const reports = items.map((item: any) => item.report).filter((report: any) => report.lastSeenAt);
    return reports.sort((a: any, b: any) => a.lastSeenAt.localeCompare(b.lastSeenAt));
  }
  return {
    job,
    home,
    person,
    write,
    read,
    start,
    run,
    records,
    last: async () => (await records()).at(-1),
    yaml: (stages: object[]) => write("resumegate.yaml", JSON.stringify({ jobs: { [job]: { stages } } })),
    /** Makes the file `mended`, orders a resume and carries it out. */
    async resume(answers: Record<string, "no"> = { "done:run": "no" }) {
      write("mended", "");
      await server.ok("POST", `/jobs/${job}/confirm`);
      const id = await person.resume(answers);
      const ended = await run(`resumegate resume ${id}`);
      return { ...ended, order: await server.ok("GET", `/orders/${id}`) };
    },
  };
}
