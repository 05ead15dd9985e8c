import { expect, test } from "vitest";
import { lockOrCreateJobs } from "@/lib/core/jobs/load-jobs";
import { asCollision, asOutage } from "@/lib/entry/server/failures";
import { read, write } from "@/lib/platform/database/database";
import { ON_POSTGRESQL } from "../support/database";
import { useDatabase } from "../support/in-process";

useDatabase();

test.runIf(ON_POSTGRESQL)("of two changes that wait for each other, one is undone and told to try again", async () => {
  let holding = 0;
  const make = (first: string, second: string) =>
    write(async (tx) => {
      await lockOrCreateJobs(tx, [first, `only with ${first}`], new Date());
      holding += 1;
      await expect.poll(() => holding).toBe(2);
      await lockOrCreateJobs(tx, [second], new Date());
    });
  const results = await Promise.allSettled([make("a", "b"), make("b", "a")]);
  const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));

  expect(errors.map(asCollision)).toMatchObject([{ code: "unavailable", retryAfterSeconds: 1 }]);
  expect(errors.map(asOutage)).toEqual([null]);
  expect(await read().job.count()).toBe(3);
});
