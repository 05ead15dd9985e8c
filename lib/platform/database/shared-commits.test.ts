import { expect, test } from "vitest";
import { sharedCommits } from "./shared-commits";

function queue() {
  const commits: { caller: string; number: number }[][] = [];
  const submit = sharedCommits<{ caller: string; number: number; records: number }, number>(
    async (items) => (commits.push(items), items.map(({ number }) => number)),
    ({ caller }) => caller,
    ({ records }) => records,
  );
  const send = (caller: string, count: number, records = 1) =>
    Array.from({ length: count }, (_, number) => submit({ caller, number, records }));
  return { commits, send };
}

test("a quiet caller is in the first commit, however long the noisy one's line, and each keeps its order", async () => {
  const { commits, send } = queue();
  const [noisy] = await Promise.all([Promise.all(send("noisy", 1500)), ...send("quiet", 1)]);
  expect(commits.map((commit) => commit.length)).toEqual([500, 500, 500, 1]);
  expect(commits[0]![1]!.caller).toBe("quiet");
  expect(commits.flat().flatMap(({ caller, number }) => (caller === "noisy" ? number : []))).toEqual(noisy);
});

test("a quiet caller waits for one full batch, not for all", async () => {
  const { commits, send } = queue();
  await Promise.all([...send("noisy", 32, 1000), ...send("quiet", 1)]);
  expect(commits.slice(0, 3).map(([first]) => first!.caller)).toEqual(["noisy", "quiet", "noisy"]);
});

test.each([
  ["requests", 2000, 1],
  ["records", 50, 1000],
])("only the caller with too many %s waiting is refused, and only until they are stored", async (_, most, records) => {
  const { send } = queue();
  const results = await Promise.allSettled([...send("noisy", most + 1, records), ...send("quiet", 1)]);
  expect(results.flatMap(({ status }, at) => (status === "rejected" ? at : []))).toEqual([most]);
  expect(results[most]).toMatchObject({ reason: { code: "too_many", retryAfterSeconds: 1 } });
  expect(await Promise.all(send("noisy", 1))).toEqual([0]);
});
