import { rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { PERIOD, lineHost } from "../support/line-host";
import { useSharedServer } from "../support/shared-server";

const server = useSharedServer();
const EXPORT = "#!/bin/sh\n[ -e mended ] || { echo half; echo broken >&2; exit 1; }\necho row; echo fine >&2\n";
const COPY = "#!/bin/sh\nsleep 0.1; cat /dev/stdin > got; [ -e mended ]\n";

async function newHost() {
  const host = await lineHost(server);
  host.write("export.sh", EXPORT);
  host.write("copy.sh", COPY);
  return host;
}

test("a resume writes to the file that its start's output went to", async () => {
  const host = await newHost();
  expect((await host.run("$RUN -- ./export.sh > out.csv")).code).toBe(1);
  expect(await host.resume()).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("fine\n") });
  expect(host.read("out.csv")).toBe("row\n");
  expect(await host.person.verdict()).toBe("ok/reported");
});

test.each([
  ["$RUN -- ./export.sh >> out 2>&1", /^old\nhalf\nbroken\n(resumegate: .*\n)+row\nfine\n$/],
  ["$RUN -- ./export.sh > out 2>&1", /^row\nfine\n$/],
  ["exec > out 2>&1; $RUN -- ./export.sh; echo next", /^half\n[^]*\nnext\nrow\nfine\n$/],
  ["$RUN -- ./export.sh 2>> out > /dev/null", /^old\nbroken\n(resumegate: .*\n)+fine\n$/],
  ["{ echo head; $RUN -- sh -c '[ -e mended ] || exit 1; echo row'; } > out", /^head\nrow\n$/],
])("a resume opens the file as `%s` did", async (line, content) => {
  const host = await newHost();
  host.write("out", "old\n");
  await host.run(line, "", "/bin/bash");
  expect((await host.resume()).code).toBe(0);
  expect(host.read("out")).toMatch(content);
});

test("a resume of a later stage keeps what the reused stages printed", async () => {
  const host = await newHost();
  host.yaml([
    { name: "first", kind: "save", run: "echo one" },
    { name: "second", kind: "save", run: "[ -e mended ] && echo two" },
  ]);
  await host.run(`resumegate run $JOB --period ${PERIOD} 2>&1 > out | cat`);
  expect((await host.resume({ "done:second": "no" })).code).toBe(0);
  expect(host.read("out")).toBe("one\ntwo\n");
});

test("a resume reads its input file from where the start did", async () => {
  const host = await newHost();
  host.write("in", "header\nrow\n");
  await host.run("{ read _; $RUN -- sh -c 'cat >> got; [ -e mended ]'; } < in");
  expect((await host.resume()).code).toBe(0);
  expect(host.read("got")).toBe("row\nrow\n");
});

test.each([
  ["at once", 0],
  ["late", 1],
])("input that a scheduler fed %s is given again", async (_, isLate) => {
  const host = await newHost();
  const input = "入力\n".repeat(100_000);
  const { child, printed, ended } = host.start("$RUN -- sh -c 'echo up; ./copy.sh'");
  if (isLate) await expect.poll(() => printed.stdout).toBe("up\n");
  child.stdin.end(input);
  await ended;
  expect(host.read("got") === input).toBe(true);
  host.write("got", "");
  expect((await host.resume()).code).toBe(0);
  expect(host.read("got") === input).toBe(true);
});

test("input that stays open and silent holds up neither the start nor a resume", async () => {
  const host = await newHost();
  expect((await host.start("$RUN -- ./export.sh").ended).code).toBe(1);
  expect(await host.resume()).toMatchObject({ code: 0, stdout: "row\n" });
});

test("input that is too long to keep reaches the command whole, and its resume is declined", async () => {
  const host = await newHost();
  const input = Array.from({ length: 500_000 }, (_, at) => `${at}\n`).join("");
  await host.run("$RUN -- ./copy.sh", input);
  expect(host.read("got") === input).toBe(true);
  expect((await host.resume()).order.decline).toEqual({ code: "input_not_kept" });
});

test.each([
  ["while read day; do resumegate run --job $JOB --period $day -- echo $day; done", "one\ntwo\n"],
  ["sh", "$RUN -- echo one\necho two\n"],
])("the runner takes no input that `%s` needs for itself", async (line, input) => {
  const host = await newHost();
  expect((await host.run(line, input, "/bin/bash")).stdout).toBe("one\ntwo\n");
});

test.each([
  ["echo secret | $RUN -- ./export.sh", "outer_pipeline"],
  ["$RUN -- ./export.sh | gzip > secret.gz", "outer_pipeline"],
  ["resumegate run --job $JOB --period 2026-10-02 -- ./export.sh > half && mv half secret.csv", "outer_pipeline"],
  ["echo monday > in; $RUN -- ./copy.sh < in; echo friday > in", "file_unusable"],
  ["secret=$($RUN -- ./export.sh)", "outer_pipeline"],
  ["mkdir secret; $RUN -- ./export.sh > secret/out", "file_unusable"],
  ["mkdir secret; touch secret/in; $RUN -- ./export.sh < secret/in", "file_unusable"],
  ["{ echo head; $RUN -- ./export.sh; } > secret.csv", "file_unusable"],
  ["{ $RUN -- ./export.sh; echo foot; } > secret.csv", "file_unusable"],
])("a resume of `%s` is declined as %s", async (line, code) => {
  const host = await newHost();
  await host.run(line);
  rmSync(path.join(host.home, "secret"), { recursive: true, force: true });
  const { stdout, order } = await host.resume();
  expect([stdout, order.decline]).toEqual(["", { code }]);
  expect(order.endNote).toContain("--period");
  expect(order.endNote).not.toContain("secret");
});

test("an && inside the wrapped line, or before the runner, is no reason to decline", async () => {
  const host = await newHost();
  await host.run(`cd . && resumegate run --job $JOB --period ${PERIOD} -- sh -c './export.sh && echo more'; exit`);
  expect(await host.resume()).toMatchObject({ code: 0, stdout: "row\nmore\n" });
});

test.each(["", "RESUMEGATE_URL="])(
  "a refused start whose > has emptied a finished period's file makes that period a stop: %s",
  async (variables) => {
    const host = await newHost();
    host.write("mended", "");
    await host.run("$RUN -- ./export.sh > out.csv");
    expect((await host.run(`${variables} $RUN -- ./export.sh > out.csv`)).code).toBe(75);
    await host.run("resumegate flush");
    expect([host.read("out.csv"), await host.person.verdict()]).toEqual(["", "unknown/disputed"]);
    expect((await server.ok("GET", "/alerts", { query: { job: host.job } })).items).toHaveLength(1);
    await host.resume();
    expect([host.read("out.csv"), await host.person.verdict()]).toEqual(["row\n", "ok/reported"]);
  },
);

test("a resume makes its files with its start's umask", async () => {
  const host = await newHost();
  await host.run("umask 077; $RUN -- sh -c 'umask; [ -e mended ]'");
  expect((await host.resume()).stdout).toBe("0077\n");
});
