import { existsSync, mkdirSync, readFileSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { jobHost, says } from "../support/example-job-host";
import { useSharedServer } from "../support/shared-server";

const EXAMPLE = path.resolve(import.meta.dirname, "../../examples/daily-report");
const CARELESS = path.resolve(import.meta.dirname, "../fixtures/careless-report");
const jobIn = (folder: string): any =>
  Object.values(parse(readFileSync(path.join(folder, "resumegate.yaml"), "utf8")).jobs)[0];

const server = useSharedServer();

async function drill(name: string, job: object, env = {}) {
  await server.ok("PUT", `/jobs/${name}`, { body: {} });
  const host = jobHost(server.url, await server.jobToken([name]));
  host.configure({ [name]: job });
  const inHost = (file: string) => path.join(host.folder, file);
  mkdirSync(inHost("scratch"));
  const ended = await host.run(["drill", name], { TMPDIR: inHost("scratch"), EXAMPLE_DATA: inHost("real"), ...env });
  const [sent] = (await server.ok("GET", `/jobs/${name}/drills`)).items;
  const results = sent?.results.map(({ outcome, detail }: any) => `${outcome}: ${detail}`);
  return { ...ended, sent, results, inHost };
}

/** One save, to a destination that refuses a second. */
function ledger(
  changes: object = {},
  run = `mkdir "$OUT/$RESUMEGATE_PERIOD" || { ${says({ reason: "No." })}; exit 1; }`,
) {
  const save = { count: 'ls "$OUT" 2>/dev/null | wc -l', break: 'rmdir "$OUT"', repair: 'mkdir -p "$OUT"', ...changes };
  return {
    env: { OUT: "real" },
    stages: [{ name: "save", kind: "save", run }],
    drill: { env: { OUT: "$RESUMEGATE_DRILL_DIR/out" }, setUp: 'mkdir "$OUT"', destinations: { save } },
  };
}

test("the example passes all four, and leaves no trace but the result", async () => {
  const { code, output, sent, results, inHost } = await drill("careful", { ...jobIn(EXAMPLE), directory: EXAMPLE });
  expect(results).toEqual([
    "passed: It stopped in fetch, and nothing reached the destination.",
    "passed: It stopped in save with 0 outputs from save and 0 outputs from notify. A resume from save left 1 output from save and 1 output from notify.",
    "passed: It stopped in notify with 1 output from save and 0 outputs from notify. A resume from notify left 1 output from save and 1 output from notify.",
    expect.stringMatching(/^passed: Two starts at once left 1 output from save and 1 output from notify/),
  ]);
  expect([code, sent.destinationRefusesDuplicates]).toEqual([0, false]);
  expect(output).toMatch(
    /only Resumegate prevents them\s+Two starts left 2 outputs from save and 2 outputs from notify/,
  );

  expect((await server.ok("GET", "/periods", { query: { job: "careful" } })).items).toEqual([]);
  expect([existsSync(inHost("real")), readdirSync(inHost("scratch"))]).toEqual([false, []]);
});

test("the careless version fails each, for its own mistake", async () => {
  const { code, results } = await drill("careless", {
    ...jobIn(CARELESS),
    directory: EXAMPLE,
    drill: jobIn(EXAMPLE).drill,
  });
  expect(results).toEqual([
    "failed: It wrote although it had no input: the destination has 1 output from save and 1 output from notify.",
    "failed: It went on although save had failed: the destination has 0 outputs from save and 1 output from notify.",
    "failed: It ended as a success although notify had failed: the destination has 1 output from save and 0 outputs from notify.",
    expect.stringMatching(
      /^failed: An input or compute stage writes.* left 2 outputs from save and 1 output from notify\.$/,
    ),
  ]);
  expect(code).toBe(2);
});

test("a destination that refuses duplicates is told apart, and drills that do not apply are skipped", async () => {
  const { code, sent } = await drill("unique", ledger());
  expect(sent.results.map(({ outcome }: any) => outcome)).toEqual(["skipped", "passed", "skipped", "passed"]);
  expect([code, sent.destinationRefusesDuplicates]).toEqual([0, true]);
});

test.each([
  ["prints nothing", ledger({ count: "exit 0" }), /printed "", not a number/],
  ["fails", ledger({ count: "echo 0; exit 1" }), /count for save exited with code 1/],
  ["never sees a result", ledger({}, "exit 0"), /nothing from save is at the test destination/],
])("a count that %s passes nothing", async (name, job, cause) => {
  const { code, sent } = await drill(name.replaceAll(" ", "-"), job);
  expect(sent.results).toMatchObject(Array(4).fill({ outcome: "cannot_tell", detail: expect.stringMatching(cause) }));
  expect([code, sent.destinationRefusesDuplicates]).toEqual([2, null]);
});

const touching = ledger({}, "touch ran");
test.each([
  ["no drill section", { ...touching, drill: undefined }, /has no drill section/],
  ["no test destination", { ...touching, drill: { ...touching.drill, destinations: {} } }, /line \d+.*"save" too/],
  ["the real variables", { ...touching, drill: { ...touching.drill, env: touching.env } }, /would write where it does/],
])("with %s, it refuses to run", async (name, job, cause) => {
  const { code, output, sent, inHost } = await drill(name.replaceAll(" ", "-"), job);
  expect(output).toMatch(cause);
  expect([code, sent, existsSync(inHost("ran"))]).toEqual([1, undefined, false]);
});

test("a result that the server does not take is still printed, with its own exit code", async () => {
  const { code, output, sent } = await drill("unsent", ledger(), { RESUMEGATE_TOKEN: "wrong" });
  expect(output).toMatch(/passed +It is started twice[^]*The result was not sent/);
  expect([code, sent]).toEqual([3, undefined]);
});
