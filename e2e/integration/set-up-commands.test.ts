import { randomUUID } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { jobHost } from "../support/example-job-host";
import { useSharedServer } from "../support/shared-server";
import { typedCommand } from "../support/typed-command";

const server = useSharedServer();
const FETCH = { name: "fetch", kind: "input", run: "true" };

async function setUp(settings?: object) {
  const job = `job-${randomUUID()}`;
  const host = jobHost(server.url, await server.jobToken());
  const configure = (more: object) => host.configure({ [job]: { stages: [FETCH], ...more } });
  if (settings) configure(settings);
  return {
    job,
    host,
    configure,
    file: () => readFileSync(`${host.folder}/resumegate.yaml`, "utf8"),
    onServer: () => server.api("GET", `/jobs/${job}`),
    confirm: () => server.ok("POST", `/jobs/${job}/confirm`),
    doctor: (env?: Record<string, string>) => host.run(["doctor", "--config", "resumegate.yaml"], env),
  };
}

describe("init", () => {
  test("asks for all three retry caps, and writes a file that fits the served schema and runs", async () => {
    const { job, host, file } = await setUp();
    const { code, output } = await typedCommand(["init"], { RESUMEGATE_URL: server.url }, host.folder).finish(
      ...[job, "at nine", "0 9 * * *", "Tokyo", "Asia/Tokyo", "day", "-1"],
      ...["fetch", "input", "true", "save", "keep", "save", "echo 'a: #1' > out", "test -e out || exit 3", ""],
      ...["many", "2", "90", "1.50"],
    );
    expect({ code, output }).toMatchObject({ code: 0, output: expect.stringContaining("Give a whole number") });
    expect(parse(file()).jobs[job]).toMatchObject({
      schedule: { cron: "0 9 * * *", timeZone: "Asia/Tokyo" },
      period: { unit: "day", offset: -1 },
      retry: { count: 2, seconds: 90, costUsd: 1.5 },
    });
    const schema = await (await fetch(/\$schema=(\S+)/.exec(file())![1]!)).json();
    const ajv = new Ajv({ validateFormats: false });
    expect(ajv.validate(schema, parse(file())), ajv.errorsText()).toBe(true);
    expect(await host.run(["run", job])).toMatchObject({ code: 0 });
    expect(host.lines("out")).toEqual(["a: #1"]);
  });

  test("writes nothing from half an answer or two caps, and never over a file", async () => {
    const { host, file } = await setUp();
    const flags = ["init", "--job", "true", "--stage", "send:external:curl http://a:1"];
    expect((await typedCommand(["init"], {}, host.folder).finish("name")).code).toBe(1);
    expect((await host.run([...flags, "--retry-count", "1", "--retry-seconds", "9"])).output).toContain("all three");
    expect(host.lines("resumegate.yaml")).toEqual([]);
    expect((await host.run(flags)).code).toBe(0);
    expect((await host.run(["init", "--job", "other", "--stage", "a:input:true"])).code).toBe(1);
    expect(parse(file()).jobs.true.stages).toEqual([{ name: "send", kind: "external", run: "curl http://a:1" }]);
  });
});

describe("apply", () => {
  test("shows a new job, then no change, and a dry run sends nothing", async () => {
    const { job, host, onServer } = await setUp({ graceSeconds: 60 });
    expect((await host.run(["apply", "--dry-run"])).output).toContain(`${job}: would be created`);
    expect((await onServer()).status).toBe(404);
    expect((await host.run(["apply"])).output).toMatch(/created\n.*graceSeconds: 60\n.*until a person confirms/s);
    expect((await host.run(["apply"])).output).toContain(`${job}: no change\n`);
  });

  test("tells what changed from what waits for a person, as its dry run foretold", async () => {
    const { host, configure, onServer, confirm } = await setUp({});
    await host.run(["apply"]);
    await confirm();
    configure({
      ...{ graceSeconds: 60, caps: { resumes: 9 }, overlap: "allow", catchUp: "latest", answerTtlSeconds: 60 },
      ...{ needsApproval: true, resume: { via: "agent" }, retry: { count: 1, seconds: 5, costUsd: 0 } },
      ...{ schedule: { cron: "0 9 * * *", timeZone: "UTC" }, checks: [{ id: "a", question: "Is it?" }] },
      ...{ period: { unit: "day" }, stages: [FETCH, { ...FETCH, name: "more" }] },
    });
    const lines = async (...flags: string[]) =>
      (await host.run(["apply", ...flags])).output.split("\n").filter((line) => line.includes("->"));
    const [foretold, done] = [await lines("--dry-run"), await lines()];
    expect(done.toSorted()).toEqual(foretold.toSorted());
    expect(done).toEqual(expect.arrayContaining(["  graceSeconds: 300 -> 60", "    caps.resumes: 3 -> 9"]));
    expect((await onServer()).json).toMatchObject({ graceSeconds: 60, caps: { resumes: 3 } });
  });

  test("a job that the server refuses gets its line, and the others are still sent", async () => {
    const { job, host, onServer } = await setUp();
    const bad = { schedule: { cron: "at nine", timeZone: "UTC" }, stages: [FETCH] };
    host.configure({ bad, [job]: { stages: [{ ...FETCH }] } });
    expect(await host.run(["apply"])).toEqual({ code: 1, output: expect.stringMatching(/resumegate\.yaml\D+4\b/) });
    expect((await onServer()).status).toBe(200);
  });
});

describe("doctor", () => {
  test("passes a sound host, but warns that the server is on it", async () => {
    const { host, doctor, confirm } = await setUp({});
    await host.run(["apply"]);
    await confirm();
    const { code, output } = await doctor();
    expect(output.match(/^(warning|error).*/gm)).toEqual([expect.stringContaining("same host")]);
    expect(code).toBe(0);
  });

  test("finds a wrapped job, and that its script has gone", async () => {
    const { job, host } = await setUp();
    const env = { RESUMEGATE_STATE_DIR: `${host.folder}/state` };
    host.write("nightly.sh", "true");
    await host.run(["run", "--job", job, "--", "sh", "nightly.sh"], env);
    expect(await host.run(["doctor"], env)).toEqual({ code: 0, output: expect.stringContaining("same definition") });
    rmSync(`${host.folder}/nightly.sh`);
    expect((await host.run(["doctor"], env)).output).toMatch(new RegExp(`error +${job}: .*nightly.sh does not exist`));
  });

  test("names a missing command, a broken file, a wrong token and a wrong clock", async () => {
    const { host, doctor, configure } = await setUp({});
    const fails = async (cause: RegExp, env?: Record<string, string>) => {
      const { code, output } = await doctor(env);
      expect([code, output.match(/^error.*/gm)]).toEqual([1, [expect.stringMatching(cause)]]);
    };
    await fails(/does not accept RESUMEGATE_TOKEN/, { RESUMEGATE_TOKEN: "wrong" });
    await fails(/not for this job/, { RESUMEGATE_TOKEN: await server.jobToken(["another"]) });
    await fails(/RESUMEGATE_URL is not set/, { RESUMEGATE_URL: "" });
    host.write("slow.cjs", "const { now } = Date; Date.now = () => now() - 3_600_000;");
    await fails(/clock is 3\d{3} s behind/, { NODE_OPTIONS: "--require ./slow.cjs" });
    configure({ stages: [{ ...FETCH, run: "./fetch.sh" }] });
    await fails(/fetch\.sh does not exist/);
    configure({ retries: 3 });
    await fails(/retries.*no such setting/);
  });
});
