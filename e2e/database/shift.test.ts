import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { lastNightBegan } from "@/lib/features/shifts/read-shift";
import { ago, newJob, newStop, periodOf, timedOut, useServer } from "../support/stops";

const server = useServer();

const read = (query) => server.ok("GET", "/shift", { query });
const sign = (person, body) => server.api("POST", "/shift/signoff", { token: person.token, body });
const of = (part, { key }) => part.items.filter(({ job }) => job === key.job);

async function file(query) {
  const headers = { authorization: `Bearer ${server.adminToken}` };
  return (await fetch(`${server.url}/api/v1/shift?${new URLSearchParams(query)}`, { headers })).text();
}

async function handOff(stop, author, condition = "It can be read") {
  return (await stop.post("/handoffs", { to: author.id, condition }, author.token)).json.id;
}

// First, while this server has no second lead.
test("a report obeys the author rule for the hand-offs in it", async () => {
  const first = await server.person("lead", "First");
  await handOff(await newStop(server), first);
  const alone = await sign(first, { from: ago(60) });
  expect(alone).toMatchObject({ status: 201, json: { signature: { selfSigned: true } } });
  expect(alone.json.handoffs.items[0].review.selfSigned).toBe(true);

  const from = alone.json.to;
  const second = await server.person("lead", "Second");
  const [ofFirst, ofSecond] = [await newStop(server), await newStop(server)];
  const id = await handOff(ofFirst, first);
  await handOff(ofSecond, second);
  expect([(await sign(first, { from })).status, (await sign(second, { from })).status]).toEqual([403, 403]);
  expect((await ofSecond.decision()).handoffs[0].review).toBeNull();

  await server.ok("POST", `/handoffs/${id}/signoff`, { token: second.token });
  expect((await sign(first, { from })).json.signature.selfSigned).toBe(false);
  expect((await ofSecond.decision()).handoffs[0].review).toMatchObject({
    outcome: "signed_off",
    by: { name: "First" },
  });
});

test("it has the window's stops, recovered ones too, and older ones only while they are open", async () => {
  const [recovered, old, oldClosed] = [await newJob(server), await newJob(server), await newJob(server)];
  await recovered.record({ status: "failed", failedStage: "fetch", startedAt: ago(900), lastSeenAt: ago(800) });
  await recovered.record({ runId: "b", status: "succeeded" });
  // Imported, because a live record would page, and so belong to this window too.
  const rows = [old, oldClosed].map(({ key }) => ({
    ...key,
    runId: "a",
    ...timedOut(),
    startedAt: ago(9000),
    lastSeenAt: ago(8000),
  }));
  await server.ok("POST", "/imports", { raw: rows.map((row) => JSON.stringify(row)).join("\n") });
  await oldClosed.post("/closures", { as: "skipped", reason: "Nobody needs it" });

  const report = await read({ from: ago(3600) });
  const counts = (stop) => [report.stops, report.open, report.decisions].map((part) => of(part, stop).length);
  expect([recovered, old, oldClosed].map(counts)).toEqual([
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ]);
  expect(of(report.stops, recovered)).toMatchObject([
    { stoppedAs: { reason: "input_failed" }, current: { state: "ok" } },
  ]);
  expect(await file({ from: ago(3600), format: "md" })).toContain("closed the period | Skipped · Nobody needs it |");
});

test("a sign-off is of what was read, happens once, and freezes it", async () => {
  const lead = await server.person("lead");
  const stop = await newStop(server);
  const { from, to, seen } = await read({ from: ago(3600) });
  await stop.record({ runId: "b", status: "failed" });
  expect((await sign(lead, { from, to, seen })).json.code).toBe("out_of_date");

  const body = { from, to, seen: (await read({ from, to })).seen, note: "Quiet night" };
  const both = await Promise.all([sign(lead, body), sign(lead, body)]);
  expect(both.map(({ status }) => status).sort()).toEqual([201, 409]);
  const signed = both.find(({ status }) => status === 201)!.json;
  const markdown = await file({ id: signed.signature.id, format: "md" });
  expect(markdown).toMatch(/Signed off by Test lead · .* · Quiet night/);

  await stop.post("/closures", { as: "skipped" });
  expect(of(signed.open, stop)).toHaveLength(1);
  expect([await read({ id: signed.signature.id }), await read({ from, to })]).toEqual([signed, signed]);
  expect(await file({ id: signed.signature.id, format: "md" })).toBe(markdown);
});

test.each([
  [{ from: ago(60), to: ago(120) }, "from"],
  [{ from: ago(-3600) }, "from"],
  [{ from: ago(40 * 86_400) }, "to"],
  [{ from: "yesterday" }, "from"],
  [{ timeZone: "Mars/Olympus" }, "timeZone"],
])("the window %j is refused", async (query, path) => {
  expect((await server.api("GET", "/shift", { query })).json.errors[0].path).toBe(path);
});

test("people's text stays text in Markdown and in CSV, in both languages", async () => {
  const stop = periodOf(server, "=1+1 | <b>*日報*</b>", "@all");
  await stop.record(timedOut());
  const condition = "=SUM(A1)\n# [a](https://example.com) `b` \\";
  await handOff(stop, await server.person("responder", "+_Night_"), condition);
  const from = ago(3600);

  const markdown = await file({ from, format: "md", locale: "ja", timeZone: "Asia/Tokyo" });
  expect(markdown).toMatch(/^# シフト報告\n.*UTC\+9/s);
  expect(markdown).toContain(String.raw`| =1+1 \| \<b\>\*日報\*\</b\> | \@all |`);
  expect(markdown).toContain("- **再開条件**: =SUM(A1)<br>\\# \\[a\\](https\\://example.com) \\`b\\` \\\\\n");

  for (const [locale, job, allowed] of [
    ["en", "Job", "What is needed before a resume"],
    ["ja", "ジョブ", "再開条件"],
  ]) {
    const rows = parse<Record<string, string>>(await file({ from, format: "csv", locale }), {
      columns: true,
      bom: true,
    });
    expect(rows).toContainEqual(expect.objectContaining({ [job]: `'${stop.key.job}`, [allowed]: `'${condition}` }));
    expect(rows.flatMap(Object.values).filter((cell) => /^[=+@-]/.test(cell))).toEqual([]);
  }
});

test.each([
  ["Asia/Tokyo", "2026-10-03T00:30:00Z", "2026-10-02T09:00:00.000Z"],
  ["Asia/Tokyo", "2026-10-02T16:00:00Z", "2026-10-02T09:00:00.000Z"],
  ["Europe/Berlin", "2026-10-25T08:00:00Z", "2026-10-24T16:00:00.000Z"],
])("last night in %s at %s began at %s", (zone, now, began) => {
  expect(lastNightBegan(zone, new Date(now))).toBe(began);
});
