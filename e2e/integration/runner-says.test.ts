import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { notePhrases, reasonOf, type Phrase } from "@/lib/base/statement";
import { translator } from "@/lib/i18n/translator";
import { wordStatement } from "@/lib/i18n/word-statement";
import { PERIOD, setUpJob, stage } from "../support/runner-job";
import { useSharedServer } from "../support/shared-server";
import { periodOf } from "../support/stops";
import { typedCommand } from "../support/typed-command";
import { wrappingHost } from "../support/wrapping-host";

const server = useSharedServer();
const inJapanese = (phrase: Phrase) => wordStatement(translator("ja"), phrase);

async function wrapped(line: string, flags: string[] = []) {
  const host = await wrappingHost(server);
  const env = { PATH: `${host.home}:/usr/bin:/bin` };
  const result = await host.start([line], { flags: ["--period", PERIOD, ...flags], env });
  const period = periodOf(server, host.job, PERIOD);
  return { host, env, result, period, run: async () => (await period.decision()).runs.at(-1) };
}

describe("what the runner says can be read in Japanese", () => {
  test.each([
    ["exit 4", [], "工程「run」: 終了コード 4 で終了しました。"],
    ["sleep 30", ["--timeout", "0.2"], "工程「run」: 0.2秒でタイムアウトしました。"],
    ["kill -9 $$", [], "工程「run」: SIGKILL で強制終了されました。"],
    ["cat missing | sort", [], "パイプラインの途中で失敗しました。「cat」が終了コード 1 で終了しました。"],
    ["echo hi", ["--output", "claude"], "Claudeの結果が出力されなかったため"],
    ["seq 9 | resumegate each -- sh -c 'test {} != 3 || exit 77; test {} != 5'", [], "（結果不明 1件、拒否 1件）"],
    ["printf 'a\\tb\\n' | resumegate each -- true", [], "リストの1行目にタブ、改行などの制御文字が含まれています。"],
    ["resumegate once k --check 'exit 3' -- sh -c 'exit 77'", [], "拒否されたアイテムがあります。"],
    [`echo '{"reason":"Disk full"}' >> "$RESUMEGATE_REPORT_FILE"; exit 1`, [], "Disk full（工程「run」: 終了コード 1"],
  ])("%s %j", async (line, flags, words) => {
    const { run } = await wrapped(line, flags);
    expect(inJapanese(reasonOf(await run()))).toContain(words);
  });

  test("its notes are, and the job's own stay as they are", async () => {
    const { run } = await wrapped("resumegate note Copied all; resumegate stage pack; exit 24", ["--ok-exit", "24"]);
    expect(notePhrases(await run()).map(inJapanese)).toEqual([
      "Copied all",
      "「pack」まで進みました。",
      "工程「run」: 終了コード 24 で終了しました。この値は成功として扱われます。",
    ]);
  });

  test("so are a stage's retries, and what the agent finds", async () => {
    const job = `job-${randomUUID()}`;
    const { host, args } = await setUpJob(server, job, {
      retry: { count: 1, seconds: 60, costUsd: 0 },
      stages: [stage("pull", "input", "exit 2"), stage("load", "save", "true", { check: "exit 9" })],
    });
    await host.run(args);
    await host.startAgent();
    const { decision } = periodOf(server, job, PERIOD);
    await expect.poll(async () => (await decision()).probes.reports).toHaveLength(1);
    const { runs, probes } = await decision();
    expect([reasonOf(runs[0]), ...notePhrases(runs[0])].map(inJapanese)).toEqual([
      "工程「pull」: 終了コード 2 で終了しました。 再試行の上限（1回）に達しました。",
      "1回目の試行が失敗したため、再試行します。工程「pull」: 終了コード 2 で終了しました。",
    ]);
    const { detailStatement } = probes.reports[0].findings.find(({ probe }: any) => probe === "check");
    expect(inJapanese(detailStatement)).toBe("調査コマンド: 終了コード 9 で終了しました。");
  });
});

describe("an artifact's size", () => {
  test.each([
    ["resumegate artifact out; printf 12345 > out", 5],
    ["printf 12345 > out; resumegate artifact out --bytes 9", 9],
    ["resumegate artifact s3://bucket/out --bytes 2048", 2048],
    ["resumegate artifact s3://bucket/out", undefined],
    ["resumegate artifact .", undefined],
  ])("after %s is %s", async (line, bytes) => {
    expect((await (await wrapped(line)).run()).artifact.bytes).toBe(bytes);
  });

  test("is measured for a stage too", async () => {
    const save = `printf 123 > out; echo '{"artifact":{"location":"out"}}' >> "$RESUMEGATE_REPORT_FILE"`;
    const { host, args, reports } = await setUpJob(server, `job-${randomUUID()}`, {
      stages: [stage("s", "save", save)],
    });
    await host.run(args);
    expect((await reports()).at(-1).artifact.bytes).toBe(3);
  });
});

test("once keeps its idempotency key after a rename, under either name and outside a run too", async () => {
  const once = `resumegate once k --check 'echo "$RESUMEGATE_IDEMPOTENCY_KEY" >> keys' -- true`;
  const { host, env } = await wrapped(once);
  const { name } = await server.ok("POST", `/jobs/${host.job}/rename`, { body: { name: `new-${randomUUID()}` } });
  await host.cli(["run", "--job", name, "--period", "later", "--", "sh", "-c", once], env);
  await host.cli(
    ["run", "--job", name, "--period", "last", "--", "sh", "-c", once.replace(" k ", ` k --job ${host.job} `)],
    env,
  );
  await host.run(["sh", "-c", once.replace(" k ", ` k --job ${name} `)], { ...host.address, ...env });
  const keys = host.lines("keys");
  expect(keys).toEqual(Array(4).fill(keys[0]));
});

describe("decide", () => {
  const RUNBOOK = "https://wiki.example.com/backup";

  async function decide(job: string, env = {}) {
    const { token } = await server.person("responder");
    return typedCommand(["decide", job], { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: token, ...env });
  }

  test("shows the owner and the runbook that the flags gave, and the reason in the terminal's language", async () => {
    const { host } = await wrapped("exit 4", ["--owner", "Storage team", "--runbook", RUNBOOK]);
    const { output } = await (await decide(host.job, { LC_ALL: "ja_JP.UTF-8" })).finish("q");
    for (const line of ["終了コード 4 で終了しました", "オーナー: Storage team", `手順書: ${RUNBOOK}`])
      expect(output).toContain(line);
  });

  test("takes them from resumegate.yaml too", async () => {
    const job = `job-${randomUUID()}`;
    const settings = { owner: "Billing", runbook: RUNBOOK, stages: [stage("send", "save", "exit 1")] };
    const { host, args } = await setUpJob(server, job, settings);
    await host.run(args);
    expect((await (await decide(job)).finish("q")).output).toContain(`Owner: Billing\nRunbook: ${RUNBOOK}`);
  });

  async function tooQuick() {
    const { host, period } = await wrapped("true");
    await server.ok("PUT", `/jobs/${host.job}/expected-ranges`, { body: { durationSeconds: { min: 600, max: 3600 } } });
    return { period, terminal: await decide(host.job) };
  }

  test("accepts a success outside its range only by the word", async () => {
    const { period, terminal } = await tooQuick();
    const { code, output } = await terminal.finish("y", "accept", "The file is complete.");
    expect(output).toMatch(/Duration: [\d.]+ s\. The expected range is 10 min to 1 h\..*not one of the choices/s);
    expect([code, await period.verdict()]).toEqual([0, "ok/verified"]);
  });

  test("disputes it, and goes on to the checklist", async () => {
    const { period, terminal } = await tooQuick();
    const { code, output } = await terminal.finish("dispute", "The file is empty.", "q");
    expect([code, await period.verdict()]).toEqual([2, "unknown/disputed"]);
    expect(output).toMatch(/\[1\/\d\]/);
  });
});

test("a runbook that is no web link is refused before anything runs", async () => {
  const { host, result } = await wrapped("echo ran > work", ["--runbook", "wiki/backup"]);
  expect([result.code, result.stderr, host.lines("work")]).toEqual([1, expect.stringContaining("--runbook: Give"), []]);
});
