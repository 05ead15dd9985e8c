import { expect, test } from "vitest";
import { useServer } from "../support/stops";
import { wrappingHost } from "../support/wrapping-host";

const server = useServer();
const preview = async (cron: string) =>
  (await server.api("GET", "/schedule", { query: { cron, timeZone: "UTC", after: "2026-10-01T00:00:00Z", count: 4 } }))
    .json;
const importing = (crontab: string, dryRun = true) =>
  server.ok("POST", "/crontabs", { body: { crontab, timeZone: "UTC", dryRun } });
const graceOf = async (job: string) => (await server.ok("GET", `/jobs/${job}`)).graceSeconds;

test.each([
  ["0 30 7 ? * 2-6", "30 7 * * 1-5"],
  ["0 30 7 ? * 1,7 *", "30 7 * * 0,6"],
  ["0 30 7 ? * mon-fri", "30 7 * * MON-FRI"],
  ["0 15 10 ? * 6L 2027", "15 10 * * 5L"],
  ["0 15 10 ? * 6#3", "15 10 * * 5#3"],
  ["0 0 9 ? * L", "0 9 * * 6"],
  ["0 0 9 ? * 6-2", "0 9 * * 5,6,0,1"],
  ["0 0 9 ? * 2/2", "0 9 * * 1,3,5"],
  ["0 0/15 9 L * ?", "0/15 9 L * *"],
  ["30 7 ? * 2-6 *", "30 7 * * 1-5"],
  ["0 30 7 * * 1-5", "30 7 * * 1-5"],
  ["30 7 * * 1-5 2027", "30 7 * * 1-5"],
])("%s is refused, and %s is offered", async (cron, offered) => {
  expect((await preview(cron)).detail).toContain(`"${offered}"`);
  expect((await preview(offered)).slots).toHaveLength(4);
});

test.each([
  ["0/10 * * * * ?", "several times a minute"],
  ["0 0 9 15W * ?", "cannot be rewritten"],
  ["0 0 9 ? * 0", "cannot be rewritten"],
  ["0 9 * * * /srv/report", "no command"],
])("%s is offered no line", async (cron, words) => {
  const { detail } = await preview(cron);
  expect([detail.includes(words), detail.includes('"')]).toEqual([true, false]);
});

test.each([
  ["fri-0", "5,6,0"],
  ["1,6-0", "1,6,0"],
  ["sun-0", "0"],
])("the weekdays %s are %s", async (typed, meant) => {
  expect((await preview(`0 9 * * ${typed}`)).slots).toEqual((await preview(`0 9 * * ${meant}`)).slots);
});

test.each([
  ["0 9 * * * 2027 /srv/a", "0 9 * * *"],
  ["0 9 * * * 2027-2030 /srv/a", "0 9 * * *"],
  ["0 0 9 * * MON-FRI /srv/a", "0 9 * * MON-FRI"],
  ["0 30 7 ? * 2-6 /srv/a", "30 7 * * 1-5"],
])("the sixth field of %j is not taken for its command", async (line, offered) => {
  expect(await importing(line)).toMatchObject({
    jobs: [],
    problems: [{ code: "otherDialect", detail: expect.stringContaining(`"${offered}"`) }],
    crontab: `${line}\n`,
  });
});

test("a command may begin with a digit", async () => {
  expect((await importing("0 9 * * * 7z a -y /srv/a.7z /srv/a\n0 9 * * * 2027/report")).jobs).toHaveLength(2);
});

test("the grace covers RANDOM_DELAY, for the lines below it and on a host that has it", async () => {
  await importing("@daily /prompt\nRANDOM_DELAY=45\n@daily /delayed\nRANDOM_DELAY=9999\n@daily /ignored", false);
  expect(await Promise.all(["prompt", "delayed", "ignored"].map(graceOf))).toEqual([300, 3000, 300]);

  const host = await wrappingHost(server, "prompt");
  await host.start([":"], { flags: ["--cron", "@daily", "--time-zone", "UTC"], env: { RANDOM_DELAY: "10" } });
  expect(await graceOf("prompt")).toBe(900);
});

test("carriage returns are named, whether they end every line or hide one", async () => {
  expect(await importing("# nightly\r0 9 * * * /srv/a\r")).toMatchObject({
    jobs: [{ line: 2, name: "a" }],
    notes: [{ code: "lineEnds", message: expect.stringContaining("carriage returns") }],
  });
  const { problems } = await importing("# nightly\r0 9 * * * /srv/a\n0 8 * * * /srv/b\n");
  expect(problems).toMatchObject([{ line: 1, code: "controlCharacter" }]);
});
