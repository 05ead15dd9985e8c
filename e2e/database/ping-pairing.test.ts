import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { importChecks } from "@/lib/connectors/healthchecks/import-checks";
import { checksReply } from "@/lib/connectors/healthchecks/read-checks";
import { readPing, type Ping } from "@/lib/connectors/healthchecks/read-ping";
import { storePings } from "@/lib/connectors/healthchecks/store-pings";
import { defineJob } from "@/lib/core/definitions/define-job";
import { orderResume } from "@/lib/core/orders/order-resume";
import { giveAnswer } from "@/lib/features/decisions/give-answer";
import { watchPass } from "@/lib/features/watcher/watch-pass";
import { setSealingSecret } from "@/lib/platform/access/sealing";
import { recordsByPeriod } from "@/lib/core/records/read-records";
import { read } from "@/lib/platform/database/database";
import { ADMIN, useDatabase } from "../support/in-process";
import { listedCheck } from "../support/pings";

useDatabase();
setSealingSecret("a test's secret");

const at = (minutes: number) => new Date(Date.UTC(2026, 9, 1) + minutes * 60_000);
const HOURLY = { schedule: "0 * * * *", grace: 600 };
const EVERY_HOUR = { timeout: 3600, grace: 600 };
const [A, B] = [`rid=${randomUUID()}`, `rid=${randomUUID()}`];

async function newCheck(fields: object) {
  const { name, uuid } = listedCheck();
  await importChecks(
    ADMIN,
    checksReply.parse({ checks: [listedCheck({ name, uuid, ...fields })] }),
    { dryRun: false },
    at(-5),
  );
  const where = { job: { name } };
  const pingOf = (address: string, body = "") => {
    const [signal, query] = address.split("?");
    const sent = { posted: true, body };
    return readPing([uuid, signal!], Object.fromEntries(new URLSearchParams(query)), sent) as Ping;
  };
  return {
    name,
    pingOf,
    /** Each is a minute and what follows the UUID. */
    async play(script: string) {
      for (const [minute, address, body] of script.split(", ").map((line) => line.split(" ")))
        expect(await storePings([pingOf(address!, body)], () => at(Number(minute)))).toEqual(["OK"]);
    },
    async verdictsAt(minute: number) {
      await watchPass(at(minute), new AbortController().signal);
      return (await read().period.findMany({ where, orderBy: { sortAt: "asc" } }))
        .map(({ reason }) => reason)
        .join(" ");
    },
    async logs() {
      const periods = await read().period.findMany({ where });
      const records = [...(await recordsByPeriod(periods.map(({ id }) => id))).values()].flat();
      return records
        .sort((a, b) => +a.receivedAt - +b.receivedAt)
        .flatMap(({ report }) => JSON.parse(report).log ?? []);
    },
  };
}

test.each([
  ["a start is running within its grace", HOURLY, "0 start", 9, "running"],
  ["and silent after it", HOURLY, "0 start", 11, "silent"],
  ["a slow run's end is still its own", HOURLY, "0 start, 50 0", 55, "reported"],
  [
    "a start that never ended is not ended by the next run",
    HOURLY,
    "0 start, 60 start, 61 0, 62 0",
    75,
    "silent reported",
  ],
  ["nor by the next run's end, where that start was lost", HOURLY, "0 start, 61 0", 75, "silent reported"],
  ["nor after an interval", EVERY_HOUR, "0 start, 61 0", 65, "silent reported"],
  ["an end belongs to the slot before it", { ...HOURLY, grace: 3600 }, "40 0, 100 1", 110, "reported partial_write"],
  ["a missed run is noticed", HOURLY, "1 0", 71, "reported no_start"],
  ["a repeated success is one run", HOURLY, "0 start, 1 0, 1.1 0, 30 0", 31, "reported"],
  ["also with an interval", EVERY_HOUR, "0 0, 0.5 0, 60 0", 61, "reported reported"],
  ["a second start is work done twice", HOURLY, "0 start, 1 0, 5 start, 6 0", 7, "duplicate"],
  ["and so is a second rid", HOURLY, `1 0?${A}, 2 0?${B}`, 7, "duplicate"],
  ["a success does not hide the failure before it", HOURLY, "1 fail, 1.1 0", 7, "possible_duplicate"],
  ["a repeated failure is one stop", EVERY_HOUR, "1 fail, 1.1 fail", 7, "partial_write"],
  [
    "a start that is sent again with its rid is one run",
    HOURLY,
    `0 start?${A}, 0.2 start?${A}, 1 0?${A}, 2 0?${A}`,
    20,
    "reported",
  ],
  [
    "rid pairs runs that overlap",
    EVERY_HOUR,
    `0 start?${A}, 1 start?${B}, 2 1?${A}, 3 0?${B}`,
    20,
    "partial_write reported",
  ],
  ["an end with no rid ends a start with one", HOURLY, `0 start?${A}, 1 0`, 20, "reported"],
  ["overlapping runs that all succeed are fine", EVERY_HOUR, "0 start, 1 start, 2 0, 3 0", 20, "reported reported"],
  ["where one fails last, neither is", EVERY_HOUR, "0 start, 1 start, 2 0, 3 1", 20, "partial_write reported_unknown"],
  ["nor where one fails first", EVERY_HOUR, "0 start, 1 start, 2 1, 3 0, 3.1 0", 20, "reported_unknown partial_write"],
  ["two starts and one end leave a stop", EVERY_HOUR, "0 start, 1 start, 2 0", 10.5, "silent reported"],
  [
    "a log is no run, and does not put off a missed one",
    EVERY_HOUR,
    "0 0, 0.5 log a, 55 log b",
    70.2,
    "reported no_start",
  ],
  [
    "a late run can name its period",
    HOURLY,
    "61 0, 80 start?period=2026-10-01T00:00%2B00:00, 81 0",
    85,
    "reported reported",
  ],
])("%s", async (_, fields, script, minute, verdicts) => {
  const check = await newCheck(fields);
  await check.play(script);
  expect(await check.verdictsAt(minute)).toBe(verdicts);
});

test.each([
  ["0 start, 1 fail?stage=fetch", "input_failed"],
  ["0 start, 1 log?stage=save, 2 fail", "delivery_unknown"],
  ["0 start?stage=fetch, 1 start?stage=notify, 2 fail", "delivery_unknown"],
  ["0 0?stage=fetch", "running"],
  ["0 0?stage=fetch, 1 0?stage=save, 2 0", "reported"],
  ["0 start, 1 fail", "no_detail"],
  ["0 0?stage=misspelt", "contradiction"],
])("stages: %s", async (script, verdict) => {
  const check = await newCheck(EVERY_HOUR);
  await defineJob(ADMIN, check.name, { silenceSeconds: 600 }, at(-1));
  await check.play(script);
  expect(await check.verdictsAt(3)).toBe(verdict);
});

test("with a cron schedule, an earlier period's resume is a slot's second run, never its first", async () => {
  const check = await newCheck(HOURLY);
  await check.play("1 fail");
  const key = { job: check.name, period: "2026-10-01T00:00+00:00" };
  const { version } = await read().period.findFirstOrThrow({ where: { job: { name: check.name } } });
  for (const [item, answer] of [
    ["not_running", "yes"],
    ["done:run", "no"],
  ] as const)
    await giveAnswer(ADMIN, { ...key, version, item, answer }, at(59));
  await orderResume(ADMIN, { ...key, version, fromStage: "run", reason: "test" }, at(59));
  await check.play("60 start");
  expect(await check.verdictsAt(60.5)).toBe("issued running");
  await check.play("61 start, 62 0, 63 0");
  expect(await check.verdictsAt(64)).toBe("reported reported");
});

test("no log is lost, inside a run or outside", async () => {
  const check = await newCheck(HOURLY);
  await check.play("-3 log before, 0 start, 1 log during, 2 0 end, 2.5 log after");
  expect(await check.logs()).toEqual(["before", "during", "end", "after"]);
});

test("pings pair in their order within one commit, and across commits made at once", async () => {
  const check = await newCheck(EVERY_HOUR);
  await storePings(
    ["start", "0", "start", "0", "start", "start", "start"].map((signal) => check.pingOf(signal)),
    () => at(0),
  );
  await Promise.all([1, 2, 3].map(() => storePings([check.pingOf("0")], () => at(1))));
  expect(await check.verdictsAt(20)).toBe(Array(5).fill("reported").join(" "));
});
