import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { blocksOf } from "./follow-page";
import { programsOf } from "./programs";
import type { ServerApi } from "./api";
import { shellHost } from "./shell-host";

export const SHELLS = ["dash", "busybox", "powershell"] as const;

const PAGE = "docs/how-to/without-node.md";
const BUSYBOX_PROGRAMS = ["sh", "sed", "od", "tr", "grep", "wc", "date", "uname", "sleep", "chmod"];

/** The reader's own program. It notes each start, waits while there is a file `hold`, and exits with the code in `code`. */
const EXPORT = `#!/bin/sh
PATH=/usr/bin:/bin
cd "$HOME"
trap 'exit 0' TERM
printf '%s\\n' "$RESUMEGATE_PERIOD" >> exported
printf '%s|' "$RESUMEGATE_JOB" "$@" "\${RESUMEGATE_TOKEN:-no token}"
cat
while [ -e hold ]; do sleep 0.1; done
exit "$(cat code)"
`;

/** Windows has these, and each gives what the test needs of it. */
const WINDOWS = `function Read-Host { 'a-job-token' }
function New-ScheduledTaskTrigger {}
function New-ScheduledTaskAction($Execute, $Argument) { $Argument }
function Register-ScheduledTask($Name, $Action, $Trigger) { $Action }
`;

/** A host that has followed the how-to, for a job of its own whose name needs every kind of quoting. */
export async function scriptHost(server: ServerApi, shell: (typeof SHELLS)[number]) {
  const host = shellHost();
  const { home, write } = host;
  const job = `夜間 "export" it's 100% a\\b/$HOME ${randomUUID()}`;
  // Half a day from now, so that no test sees the period change.
  const cron = `0 ${(new Date().getUTCHours() + 21) % 24} * * *`;
  const places = {
    "https://gate.example.com": server.url,
    "a-job-token": await server.jobToken([job, `${job} before`]),
    "/usr/local/bin/": `${home}/`,
    "/srv/": `${home}/`,
    "C:\\jobs\\": `${home}/`,
    "export.exe": "export.sh",
    "0 2 * * *": cron,
  };
  const fill = (text: string) => Object.entries(places).reduce((sum, [from, to]) => sum.replaceAll(from, to), text);
  const [, download, crontab, ...windows] = blocksOf(PAGE).map(({ text }) => fill(text));
  const env: Record<string, string> = Object.fromEntries(crontab!.match(/^\w+=.*/gm)!.map((line) => line.split("=")));
  write("export.sh", EXPORT);
  write("exported", "");
  write("code", "0");

  let lines: string[];
  let interpreter: string[] = [shell];
  if (shell === "powershell") {
    Object.assign(env, { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" });
    interpreter = [`${await programsOf("powershell")}/pwsh`];
    const setUp = write("set-up.ps1", `$ErrorActionPreference = 'Stop'\n${WINDOWS}${windows.join("")}`);
    const { stdout, stderr } = await host.run([...interpreter, "-NoProfile", "-File", setUp], env);
    expect(stderr).toBe("");
    lines = stdout.trim().split("\n");
  } else {
    if (shell === "busybox") {
      mkdirSync((env.PATH = `${home}/bin`));
      for (const name of BUSYBOX_PROGRAMS) symlinkSync("/bin/busybox", `${env.PATH}/${name}`);
      symlinkSync("/usr/bin/curl", `${env.PATH}/curl`);
      interpreter = [`${env.PATH}/sh`];
    }
    expect(await host.run([...interpreter, "-ec", download!], env)).toMatchObject({ code: 0 });
    lines = crontab!.match(/(?<=^(\S+ ){5}).*/gm)!;
  }

  /** Starts one of the two lines, in a process group of its own. */
  function start(line: string, more: { env?: object; args?: string[]; input?: string } = {}) {
    const words = line.match(/"[^"]*"|\S+/g)!.map((word) => word.replaceAll('"', ""));
    const [program, ...args] = [...interpreter, ...words.map((word) => (word === "nightly export" ? job : word))];
    const child = spawn(program!, [...args, ...(more.args ?? [])], {
      env: { HOME: home, PATH: "/usr/bin:/bin", ...env, ...more.env } as any,
      detached: true,
    });
    const printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
    child.stdin.on("error", () => undefined).end(more.input);
    const killAll = () => {
      try {
        process.kill(-child.pid!, "SIGKILL");
      } catch {
        // Nothing of it is left.
      }
    };
    onTestFinished(killAll);
    const ended = once(child, "close").then(([code]) => ({ code: code as number | null, ...printed }));
    return Object.assign(ended, { pid: child.pid!, killAll });
  }

  return {
    home,
    write,
    job,
    token: places["a-job-token"],
    schedule: { cron, timeZone: "Asia/Tokyo" },
    run: start.bind(null, lines[0]!),
    resume: start.bind(null, lines[1]!),
    /** The period of each start of the export. */
    exported: () => readFileSync(`${home}/exported`, "utf8").split("\n").slice(0, -1),
  };
}
