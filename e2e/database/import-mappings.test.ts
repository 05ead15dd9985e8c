import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { periodOf, useServer } from "../support/stops";
import { typedCommand } from "../support/typed-command";

const server = useServer();
const MAPPED = {
  mapping: JSON.stringify({ 作業: "job", 日付: "period", 判定: "outcome", Elsewhere: "log" }),
  words: JSON.stringify({ outcome: { "△": "unknown" } }),
};
/** The last header makes it a sheet of its own. */
const sheet = (own: string, ...rows: string[]) =>
  [`作業,日付,判定,${own}`, ...rows.map((row) => `${own},${row},`)].join("\n");
const send = (raw: string, query = {}, token?: string) => server.api("POST", "/imports", { raw, query, token });
const remembered = async (own: string) =>
  (await server.ok("GET", "/imports/mappings")).items.find(({ headers }: any) => headers.includes(own));

test("a mapping is remembered by an import, and used for anyone's sheet with the same headers", async () => {
  await send(sheet("team", "2026-10-01,△"), { ...MAPPED, dryRun: "true" });
  await send(sheet("team", "2026-10-01,?"), MAPPED);
  expect(await remembered("team")).toBeUndefined();
  await send(sheet("team", "2026-10-01,△"), MAPPED);
  expect((await remembered("team")).mapping).toEqual({ 作業: "job", 日付: "period", 判定: "outcome" });

  const { token } = await server.person("responder");
  const { json } = await send("判定,team,日付,作業\n△,,2026-10-01,team\n○,,2026-10-02,team", {}, token);
  expect(json).toMatchObject({ accepted: 1, duplicates: 1 });
  expect(json.warnings[0]).toMatch(/^The mapping that .+ saved/);
  expect(await periodOf(server, "team", "2026-10-01").verdict()).toMatch(/^unknown/);
  expect((await send(sheet("another team", "2026-10-01,○"))).status).toBe(400);

  const { items } = await server.ok("GET", "/audit");
  expect(items.filter(({ action }: any) => action === "file.mapping_saved")).toHaveLength(1);
});

test("a sheet that gains a column keeps its mapping, and a change to it leaves the narrower sheet's alone", async () => {
  await send(sheet("wider", "2026-10-01,△"), MAPPED);
  const wider = (more: string) => `作業,日付,判定,wider,${more}\nwider,2026-10-01,△,,`;
  expect((await send(wider("備考"))).json).toMatchObject({ duplicates: 1 });
  expect((await send(wider("a,b,c"))).status).toBe(400);
  await send(wider("メモ"), { words: JSON.stringify({ outcome: { "△": "failed" } }) });
  expect((await remembered("メモ")).words.outcome).toEqual({ "△": "failed" });
  const { json } = await send(sheet("wider", "2026-10-01,△"), { dryRun: "true" });
  expect(json.records).toMatchObject([{ status: "unknown" }]);
});

test("a mapping can be added to, passed over, replaced and forgotten", async () => {
  const file = sheet("changes", "2026-10-01,○");
  const words = (word: string) => JSON.stringify({ outcome: { [word]: "failed" } });
  await send(file, MAPPED);
  await send(file, { words: words("▲") });
  expect((await remembered("changes")).words).toEqual({ outcome: { "△": "unknown", "▲": "failed" } });

  expect((await send(file, { remembered: "ignore" })).status).toBe(400);
  await send(file, { mapping: MAPPED.mapping, words: words("■"), remembered: "ignore" });
  expect(Object.keys((await remembered("changes")).words.outcome)).toEqual(["△", "▲"]);
  await send(file, { mapping: MAPPED.mapping, remembered: "replace" });
  const { id, words: left } = await remembered("changes");
  expect(left).toEqual({});

  const forget = async () => (await server.api("DELETE", `/imports/mappings/${id}`)).status;
  expect([await forget(), await forget(), (await send(file)).status]).toEqual([200, 404, 400]);
});

test.each([
  ["{", "Give a JSON object"],
  ['{"status":{"済":"confirmed"}}', "succeeded, failed"],
  ['{"reason":{"済":"failed"}}', '"reason"'],
])("the words %s are refused with the cause", async (words, cause) => {
  const { status, json } = await send("job,runId\na,1", { words });
  expect([status, json.detail]).toEqual([400, expect.stringContaining(cause)]);
});

test("resumegate import names the flags that it needs, and needs them only once", async () => {
  const file = join(server.dataDir, "運用日誌.csv");
  const env = { RESUMEGATE_URL: server.url, RESUMEGATE_TOKEN: (await server.person("responder")).token };
  const run = (...flags: string[]) => typedCommand(["import", file, ...flags], env).finish();
  const columns = ["作業=job", "日付=period", "判定=outcome", "cli="].flatMap((pair) => ["--map", pair]);
  writeFileSync(file, sheet("cli", "2026-10-01,保留"));

  expect(await run()).toEqual({ code: 1, output: expect.stringContaining('--map "HEADER=job"') });
  expect(await run(...columns)).toEqual({ code: 1, output: expect.stringContaining('--word "outcome:保留=MEANING"') });
  expect((await run("--word", "保留")).output).toContain("--word takes field:word=meaning");
  expect((await run(...columns, "--word", "outcome:保留=unknown")).output).toMatch(/added: 1\..*mapping is saved/s);
  writeFileSync(file, sheet("cli", "2026-10-01,保留", "2026-10-02,済"));
  expect((await run()).output).toMatch(/Using the mapping.*added: 1\. Already stored: 1\./s);
});
