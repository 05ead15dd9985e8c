import { expect, test, vi } from "vitest";
import { namedTasks } from "./background";
import { log } from "./log";

test("a name runs once at a time, and the end waits for tasks that a task began", async () => {
  const tasks = namedTasks(() => "");
  const done: string[] = [];
  const note = (name: string) => async () => void done.push(await Promise.resolve(name));
  tasks.begin("look", async () => {
    await note("look")();
    tasks.begin("send", note("send"));
  });
  tasks.begin("look", note("second look"));
  await tasks.allEnded();
  expect(done).toEqual(["look", "send"]);
});

test("a fault is logged once, and again only after a success", async () => {
  const logged = vi.spyOn(log, "error").mockImplementation(() => undefined);
  const tasks = namedTasks((name) => `${name} failed`);
  for (const fault of ["first", "second", null, "third"]) {
    tasks.begin("look", () => (fault ? Promise.reject(new Error(fault)) : Promise.resolve()));
    await tasks.allEnded();
  }
  expect(logged.mock.calls).toEqual([
    [new Error("first"), "look failed"],
    [new Error("third"), "look failed"],
  ]);
});
