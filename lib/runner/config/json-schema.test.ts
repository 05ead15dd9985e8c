import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import published from "@/public/resumegate.schema.json";
import { configSchema } from "./config-schema";
import { configJsonSchema } from "./json-schema";

const fits = new Ajv({ validateFormats: false }).compile(published);
const STAGE = { name: "fetch", kind: "input", run: "true" };
const file = (job: object) => ({ jobs: { report: { stages: [STAGE], ...job } } });

test("the published schema is up to date (npx tsx scripts/config-schema.ts writes it)", () => {
  expect(published).toEqual(configJsonSchema());
});

test.each([
  ["the example", parse(readFileSync("examples/daily-report/resumegate.yaml", "utf8"))],
  ["the least that a job needs", file({})],
  ["an interval", file({ schedule: { everySeconds: 60 } })],
  ["no schedule", file({ schedule: null })],
])("it takes %s", (_, config) => {
  expect(fits(config), JSON.stringify(fits.errors)).toBe(true);
});

test.each([
  ["no job", { jobs: {} }],
  ["a misspelt setting", file({ needsAproval: true })],
  ["a person's setting", file({ paused: true })],
  ["an unknown kind", file({ stages: [{ ...STAGE, kind: "send" }] })],
  ["a stage with no command", file({ stages: [{ name: "fetch", kind: "input" }] })],
  ["a check on a stage that does not write", file({ stages: [{ ...STAGE, check: "true" }] })],
  ["cron with no time zone", file({ schedule: { cron: "0 9 * * *" } })],
  ["two schedules", file({ schedule: { cron: "0 9 * * *", timeZone: "UTC", everySeconds: 60 } })],
  ["two retry caps of three", file({ retry: { count: 1, seconds: 60 } })],
])("it refuses %s, as the runner does", (_, config) => {
  expect([fits(config), configSchema.safeParse(config).success]).toEqual([false, false]);
});
