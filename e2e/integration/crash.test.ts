import { expect, test } from "vitest";
import { crashTest, flawsOf } from "../crash/crash-test";
import { describeKill } from "../crash/kills";

// The kills that are hardest to recover from. The seed adds a few more, and `npm run crash` makes them all.
const HARDEST = [
  'runner at "runner: has started notify"',
  'runner+stage at "save: file in place"',
  'runner+stage+server at "notify: POST answered"',
];
const UNREADABLE = 'stage at "notify: POST answered"';

test("a sample of kills is recovered through probes, checklist and gate alone", { timeout: 300_000 }, async () => {
  const outcomes = await crashTest({
    seed: "1",
    lanes: 8,
    choose: (kills) => [
      ...HARDEST.map((name) => ({ ...kills.find((kill) => describeKill(kill) === name)!, history: null })),
      { ...kills.find((kill) => describeKill(kill) === UNREADABLE)!, history: { historyBlank: true } },
      ...kills.slice(0, 6),
    ],
  });

  expect(outcomes).toHaveLength(10);
  expect(flawsOf(outcomes)).toEqual([]);
  const named = [...HARDEST, UNREADABLE].map((name) => outcomes.find(({ kill }) => describeKill(kill) === name));
  expect(named).toMatchObject([
    { ending: "closed as done", leftByRerun: { files: 2, messages: 2 } },
    { ending: "resumed", leftByRerun: { files: 2, messages: 1 } },
    { ending: "closed as done", leftByRerun: { files: 2, messages: 2 } },
    { ending: "handed off", left: { files: 1, messages: 1 } },
  ]);
});

test("so is a kill while a graph's two writing stages run side by side", { timeout: 300_000 }, async () => {
  const heldAt = [
    ["save: file in place", "notify: starts"],
    ["save: starts", "notify: POST answered"],
    ["save: file in place", "notify: POST answered"],
  ];
  const outcomes = await crashTest({
    seed: "1",
    shape: "graph",
    lanes: heldAt.length,
    choose(kills) {
      const at = (name?: string) => kills.find((kill) => describeKill(kill) === `runner+stage at "${name}"`)!;
      return heldAt.map(([save, notify]) => ({ ...at(save), beside: at(notify).point, history: null }));
    },
  });

  expect(flawsOf(outcomes)).toEqual([]);
  expect(outcomes.map(({ decision }) => decision.orders.at(-1)?.run)).toEqual([["notify"], ["save"], undefined]);
});
