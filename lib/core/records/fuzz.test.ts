import fc from "fast-check";
import { expect, test } from "vitest";
import { parseInput } from "@/lib/base/errors";
import { maskSecrets } from "@/lib/base/mask-secrets";
import { damaged, fuzz, unlessRefused, withWrongPart } from "@/lib/base/testing/fuzz";
import { foldRecords } from "@/lib/rules/decision/fold";
import { cleanReport } from "./clean-record";
import { recordsBody } from "./receive-records";

const RECORD = {
  job: "日次集計",
  period: "2026-10-02",
  runId: "1",
  status: "failed",
  startedAt: "2026-10-03T09:00:00+09:00",
  lastSeenAt: "2026-10-03T00:05:00.5Z",
  lastStage: "save",
  input: { id: "sales.csv", rows: 3 },
  artifact: { location: "report.csv", check: "passed" },
  effects: [{ key: "chat", state: "unknown", ref: "7" }],
  notepad: { cursor: 7 },
  notes: ["a note"],
  reason: "timed out",
  exitCode: 1,
  costUsd: 0.5,
  log: "a\nb",
};

function* leavesOf(value: unknown): Generator<unknown> {
  if (typeof value !== "object" || value === null) yield value;
  else for (const entry of Object.entries(value)) for (const part of entry) yield* leavesOf(part);
}

test("a body is refused, or gives records that both databases can store and that fold", () => {
  const sample = JSON.stringify(RECORD);
  const parsed = damaged([sample, `[${sample}]`], ["\\u0000", "\\ud800", "e999"]).map((text) => {
    try {
      return JSON.parse(text);
    } catch {
      return text;
    }
  });
  fuzz(
    fc.oneof(parsed, withWrongPart(RECORD)),
    (body) => {
      for (const record of unlessRefused(() => parseInput(recordsBody, body))?.records ?? []) {
        const report = cleanReport(record);
        const fold = foldRecords([{ report, receivedAt: 1, sequence: 1 }]);
        const unstorable = [...leavesOf([record, report, fold])].filter((leaf) =>
          typeof leaf === "number" ? !Number.isFinite(leaf) : /[\0\p{Surrogate}]/u.test(String(leaf)),
        );
        expect(unstorable).toEqual([]);
      }
    },
    1500,
  );
});

test("a secret on a line of its own is masked, whatever stands around it", () => {
  const SECRET = "Zq7xK2mV9pL4wR8tY3nB6cD1";
  const lines = fc.constantFrom(
    `password=${SECRET}`,
    `Authorization: Bearer ${SECRET}`,
    `{"token": "${SECRET}"}`,
    `postgres://ann:${SECRET}@db/x`,
    `パスワード：${SECRET}`,
    `${SECRET}@example.com`,
    `sk-${SECRET}`,
  );
  const noise = damaged(
    ['GET /a?token=abc&b=1 password: "x" ann@example.com', "-----BEGIN PRIVATE KEY-----\nAAAA"],
    ["Bearer ", "://", "@", "secret='", "[masked]"],
  );
  fuzz(fc.tuple(noise, lines, noise), (parts) => expect(maskSecrets(parts.join("\n"))).not.toContain(SECRET), 3000);
});
