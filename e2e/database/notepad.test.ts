import { expect, test } from "vitest";
import { useSharedServer } from "../support/shared-server";
import { UNSENT, ago, newJob, newStop } from "../support/stops";

const server = useSharedServer();

function notepadOf({ jobPath }: { jobPath: string }) {
  const list = async (path: string, query = {}) =>
    (await server.ok("GET", jobPath + path, { query })).items.map(({ key, value }: any) => `${key}=${value}`);
  return {
    set: (key: string, value: string | null, more = {}) =>
      server.api("POST", `${jobPath}/notepad`, { body: { key, value, ...more } }),
    keys: (query?: object) => list("/notepad", query),
    history: (query?: object) => list("/notepad/history", query),
  };
}

test("keys are set, found and deleted, and the history keeps it all", async () => {
  const job = await newJob(server);
  const notepad = notepadOf(job);
  for (const [key, value] of [
    ["a%", "1"],
    ["ab", "2"],
    ["A%", "3"],
    ["𠮷/..", ""],
    ["ab", "4"],
    ["ab", "4"],
    ["A%", null],
  ])
    await notepad.set(key!, value!);
  expect(await notepad.keys()).toEqual(["a%=1", "ab=4", "𠮷/..="]);
  expect([
    await notepad.keys({ prefix: "a%" }),
    await notepad.keys({ prefix: "𠮷" }),
    await notepad.keys({ key: "A%" }),
  ]).toEqual([["a%=1"], ["𠮷/..="], []]);
  expect([await notepad.history({ key: "ab" }), await notepad.history({ limit: 1 })]).toEqual([
    ["ab=4", "ab=2"],
    ["A%=null"],
  ]);
  const { nextCursor } = await server.ok("GET", `${job.jobPath}/notepad`, { query: { limit: 2 } });
  expect(await notepad.keys({ cursor: nextCursor })).toEqual(["𠮷/..="]);
});

test("of twenty who expect a key to be absent, one sets it", async () => {
  const notepad = notepadOf(await newJob(server));
  const replies = await Promise.all(
    Array.from({ length: 20 }, (_, at) => notepad.set("item", `run ${at}`, { expect: null })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, ...Array(19).fill(409)]);
  expect(await notepad.history()).toHaveLength(1);
});

test("a record's notepad is taken in, but a late one does not undo a newer value", async () => {
  const job = await newJob(server);
  const notepad = notepadOf(job);
  await notepad.set("last", "9");
  await job.record({ lastSeenAt: ago(600), notepad: { last: "7", page: 2 } });
  expect((await server.ok("GET", job.jobPath)).notepad).toEqual({ last: "9", page: "2" });
});

test("a job with a notepad is asked about it, and closing can bring it up to date", async () => {
  const stop = await newStop(server);
  const notepad = notepadOf(stop);
  await notepad.set("last", "6");
  expect((await stop.answer()).gate.waitingFor).toEqual(["notepad_agrees"]);
  const close = () => stop.post("/closures", { as: "done", notepad: { last: "7" } });
  expect([(await close()).status, await notepad.keys()]).toEqual([409, ["last=6"]]);
  await stop.answer({ ...UNSENT, "done:notify": "yes" });
  expect([(await close()).status, await notepad.keys()]).toEqual([201, ["last=7"]]);
  expect(await stop.history()).toContain("notepad.changed");
});
