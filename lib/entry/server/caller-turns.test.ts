import { expect, test } from "vitest";
import { inTurn } from "./caller-turns";

test("one caller's flood waits in its own line, is refused past its end, and gives its turns back", async () => {
  let started = 0;
  let release!: (error: Error) => void;
  const held = new Promise((_, reject) => (release = reject));
  const flood = Array.from({ length: 2016 }, () => inTurn("noisy", () => (started++, held)));
  await expect(inTurn("noisy", () => "too late")).rejects.toMatchObject({ code: "too_many" });
  expect([await inTurn("quiet", () => "served"), started]).toEqual(["served", 16]);

  release(new Error("The work failed."));
  await Promise.allSettled(flood);
  expect([await inTurn("noisy", () => "served"), started]).toEqual(["served", 2016]);
});
