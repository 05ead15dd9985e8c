import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { shellHost } from "../support/shell-host";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();
const PAGE = readFileSync(new URL("../../docs/reference/recipes.md", import.meta.url), "utf8");

/** The page's blocks, for a job of the test's own. */
async function recipe(heading: string, { define = true } = {}) {
  const job = randomUUID();
  const blockUnder = (title: string) => {
    const section = PAGE.split(/^#+ (?=[A-Zc][^\n]*\n\n)/m).find((text) => text.startsWith(`${title}\n`))!;
    return /^```\w+\n(.*?)^```$/ms.exec(section)![1]!.replace(/daily-report|digest/g, job);
  };
  const host = shellHost();
  const env = { PATH: process.env.PATH, RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: await server.jobToken([job]) };
  if (define) expect((await host.run(["sh", "-c", blockUnder("Recipes")], env)).code).toBe(0);
  async function decision() {
    const { items } = await server.ok("GET", "/periods", { query: { job } });
    expect(items).toHaveLength(1);
    return server.ok("GET", "/decision", { query: { job, period: items[0].period } });
  }
  return { ...host, env, block: blockUnder(heading), decision };
}

const ENDS = [
  [0, "ok"],
  [3, "unknown"],
] as const;

test.each(ENDS)("curl: exit code %i is passed on, and is %s", async (code, state) => {
  const { write, run, env, block, decision } = await recipe("curl");
  write("report.sh", `#!/bin/sh\necho work; exit ${code}`);
  expect(await run([write("job.sh", block)], env)).toEqual({ code, stdout: "work\n", stderr: "" });
  expect(await decision()).toMatchObject({ state, runs: [{ exitCode: code }] });
});

test.each([
  ["pass", 0, "ok"],
  ["raise SystemExit(0)", 0, "ok"],
  ["raise ValueError('no rows')", 1, "unknown"],
])("Python: %s", async (work, code, state) => {
  const { write, run, env, block, decision } = await recipe("Python");
  write("daily_report.py", `def main():\n    ${work}\n`);
  const ended = await run(["python3", write("job.py", block)], env);
  expect(ended.code).toBe(code);
  expect(ended.stderr).not.toContain("Not reported");
  const found = await decision();
  expect(found.state).toBe(state);
  expect(JSON.stringify(found.runs).includes("no rows")).toBe(code === 1);
});

test.each(["curl", "Python"])("%s: the job runs even when its report is refused", async (heading) => {
  const { write, run, env, block } = await recipe(heading, { define: false });
  write("report.sh", "#!/bin/sh\necho work");
  write("daily_report.py", "def main():\n    print('work')\n");
  const ended = await run([heading === "curl" ? "sh" : "python3", write("job", block)], {
    ...env,
    RESUMEGATE_TOKEN: "old",
  });
  expect(ended).toMatchObject({ code: 0, stdout: "work\n", stderr: expect.stringContaining("401") });
});

test.each(ENDS)("systemd: exit code %i is %s, and a second start runs nothing", async (code, state) => {
  const { write, run, env, block, decision, resumegate } = await recipe("A systemd timer");
  const paths = {
    "/usr/local/bin/resumegate": resumegate,
    "/srv/report.sh": write("report.sh", `#!/bin/sh\necho work; exit ${code}`),
  };
  const words = /^ExecStart=(.*)$/m.exec(block)![1]!.match(/"[^"]*"|\S+/g)!;
  const command = words.map((word) => paths[word] ?? word.replaceAll('"', ""));
  expect(await run(command, env)).toMatchObject({ code, stdout: "work\n" });
  expect((await decision()).state).toBe(state);
  expect(await run(command, env)).toMatchObject({
    code: Number(/^SuccessExitStatus=(\d+)/m.exec(block)![1]),
    stdout: "",
  });
});

test.each([
  ["success", "ok", "succeeded"],
  ["failure", "unknown", "failed"],
  ["cancelled", "unknown", "unknown"],
])("GitHub Actions: %s is %s", async (result, state, status) => {
  const { write, run, env, block, decision } = await recipe("GitHub Actions");
  const [step] = parse(block);
  const context = {
    "vars.RESUMEGATE_URL": env.RESUMEGATE_URL,
    "secrets.RESUMEGATE_TOKEN": env.RESUMEGATE_TOKEN,
    "job.status": result,
  };
  const given = Object.entries<string>(step.env).map(([name, value]) => [name, context[value.slice(3, -2).trim()]]);
  const ended = await run(["bash", "-e", write("step.sh", step.run)], {
    ...Object.fromEntries(given),
    PATH: env.PATH,
    GITHUB_RUN_ID: "17",
    GITHUB_RUN_ATTEMPT: "1",
    GITHUB_SERVER_URL: "https://git.example.com",
    GITHUB_REPOSITORY: "team/reports",
  });
  expect(ended).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await decision()).toMatchObject({ state, runs: [{ runId: "17-1", status }] });
});

test.each([
  [[0, 1, 2], "ok"],
  [[0, 1, 3], "saved_not_notified"],
  [[0, 3], "unknown"],
])("an agent that runs the prompt's commands %j leaves %s", async (steps, state) => {
  const { run, env, block, decision } = await recipe("A scheduled AI agent", { define: false });
  const commands = block.match(/^ {2}curl .*/gm)!;
  for (const step of steps) expect((await run(["sh", "-c", commands[step]!], env)).code).toBe(0);
  expect((await decision()).state).toBe(state);
});
