import { expect, test } from "vitest";
import { onCall } from "../support/example-on-call";
import { listedCheck } from "../support/pings";
import { useServer } from "../support/stops";

const server = useServer();

const FORK = [
  { name: "fetch", kind: "input" },
  { name: "left", kind: "save" },
  { name: "right", kind: "save", needs: ["fetch"] },
];

async function pingedFork() {
  const check = listedCheck();
  await server.ok("POST", "/imports/healthchecks", { body: { checks: [check] } });
  await server.ok("PUT", `/jobs/${encodeURIComponent(check.name)}`, { body: { stages: FORK } });
  const person = onCall(server.api, check.name, "May");
  return {
    person,
    /** Such as `start:left` and `fail:right`. With nothing before the colon it is a success, and with nothing after, the run's. */
    async play(script: string, more = "") {
      for (const [signal, stage] of script.split(" ").map((word) => word.split(":"))) {
        const query = `period=May${stage ? `&stage=${stage}` : ""}${more}`;
        expect((await fetch(`${server.url}/ping/${check.uuid}/${signal}?${query}`)).status).toBe(200);
      }
    },
    async seen() {
      const { state, runs, stages } = await person.decision();
      return `${state}, ${runs.length} run: ${stages.map(({ progress }: any) => progress).join(" ")}`;
    },
  };
}

test.each([
  ["the last stage in the list", ":fetch start:left start:right :right", "running, 1 run: finished running finished"],
  ["every stage", "start:fetch :fetch start:right start:left :right :left", "ok, 1 run: finished finished finished"],
  ["every stage, and then repeats", ":fetch :left :right :right :", "ok, 1 run: finished finished finished"],
  ["the whole job alone", "start: :", "ok, 1 run: finished finished finished"],
  ["the whole job, and some stages", "start: :left :", "ok, 1 run: finished finished finished"],
])("a success of %s", async (_, script, seen) => {
  const fork = await pingedFork();
  await fork.play(script);
  expect(await fork.seen()).toBe(seen);
});

test("the job's success does not stand for a stage that has begun and not ended", async () => {
  const { play, person } = await pingedFork();
  await play(":fetch start:left start:right :right :");
  expect(await person.verdict()).toMatch(/^unknown/);
  await play(":left");
  expect(await person.verdict()).toMatch(/^ok/);
});

test("a sibling that ends after a failure belongs to the failed run, and the resume needs only the rest", async () => {
  const { play, person, seen } = await pingedFork();
  await play(":fetch start:left fail:left");
  expect(await person.verdict()).toMatch(/^unknown/);
  await play("start:right :right");
  expect(await seen()).toMatch(/^unknown, 1 run: finished (failed|in_doubt) finished$/);

  await play("start:left :left", `&order=${await person.resume({ "done:left": "no" })}`);
  expect(await seen()).toBe("ok, 2 run: reused finished reused");
});
