import fc from "fast-check";
import { expect, test } from "vitest";
import { ARTIFACT_CHECKS, EFFECT_STATES, RUN_STATUSES, STAGE_STATES, type Report } from "./report";
import { Ledger, ago } from "./testing/ledger";

// Few distinct values, so that ties in time and clashes between fields are common.
const time = fc.constantFrom(5000, 600, 300, 10, -50).map(ago);
const stage = fc.constantFrom("fetch", "aggregate", "save", "保存", "notify", "upload");
const some = <Fields extends Record<string, fc.Arbitrary<unknown>>>(fields: Fields) =>
  fc.record(fields, { requiredKeys: [], noNullPrototype: true });

const report = fc
  .tuple(
    time,
    some({
      status: fc.constantFrom(...RUN_STATUSES),
      startedAt: fc.constantFrom(ago(6000), ago(6000), ago(700)),
      lastStage: stage,
      failedStage: stage,
      stageStates: fc.dictionary(stage, fc.constantFrom(...STAGE_STATES), { maxKeys: 3, noNullPrototype: true }),
      input: some({ id: fc.constantFrom("x", "y"), rows: fc.nat(2), emptyConfirmed: fc.boolean() }),
      artifact: some({
        period: fc.constantFrom("2026-10-02", "2026-10-01"),
        check: fc.constantFrom(...ARTIFACT_CHECKS),
      }),
      external: fc.constantFrom(...EFFECT_STATES),
      effects: fc.array(
        fc.record(
          {
            state: fc.constantFrom(...EFFECT_STATES),
            key: fc.constantFrom("default", "k"),
            stage,
            ref: fc.constantFrom("m1", "m2"),
          },
          { requiredKeys: ["state"] },
        ),
        { maxLength: 2 },
      ),
      notepad: fc.constantFrom({ last: "1" }, { last: "2" }),
      reason: fc.constantFrom("timeout", "denied"),
      costUsd: fc.nat(3),
    }),
  )
  .map(([lastSeenAt, fields]) => ({ lastSeenAt, ...fields }) as Report);

const history = fc.array(fc.tuple(report, fc.constantFrom("a", "a", "b")), { minLength: 1, maxLength: 7 });
const play = (records: [Report, string][]) =>
  records.reduce((ledger, [each, runId]) => ledger.record(each, runId), new Ledger());

test("the order and the repetition of records change nothing", () => {
  const withShuffle = history.chain((records) =>
    fc.subarray(records).chain((repeats) => {
      const all = [...records, ...repeats];
      return fc.tuple(fc.constant(records), fc.shuffledSubarray(all, { minLength: all.length }));
    }),
  );
  fc.assert(
    fc.property(withShuffle, ([records, shuffled]) => {
      expect(play(shuffled).decision).toEqual(play(records).decision);
    }),
    { seed: 20261002, numRuns: 3000 },
  );
});

test("sending everything again makes no new version", () => {
  fc.assert(
    fc.property(history, (records) => {
      expect(play([...records, ...records]).facts.version).toBe(play(records).facts.version);
    }),
    { seed: 20261003, numRuns: 1000 },
  );
});

test("a fold that was stored as JSON reads the same", () => {
  fc.assert(
    fc.property(history, (records) => {
      const ledger = play(records);
      const before = ledger.decision;
      ledger.facts.runs = JSON.parse(JSON.stringify(ledger.facts.runs));
      expect(ledger.decision).toEqual(before);
    }),
    { seed: 20261004, numRuns: 500 },
  );
});
