import { expect, test } from "vitest";
import { defaultDefinition, jobInput } from "@/lib/protocol/job-definition";
import { draftOf, inputOf } from "./draft";

const defaults = defaultDefinition(new Date("2026-10-01T00:00:00Z"));

test.each([
  ["the defaults", defaults],
  [
    "an interval and a cap of zero",
    { ...defaults, schedule: { everySeconds: 90 }, caps: { resumes: 0, durationSeconds: 60, costUsd: 1.5 } },
  ],
  [
    "a graph",
    {
      ...defaults,
      stages: [
        { name: "report", kind: "external", needs: ["right", "left"] },
        { name: "extract", kind: "input", needs: [] },
        { name: "left", kind: "save" },
        { name: "right", kind: "save", needs: ["extract"] },
      ],
    },
  ],
  [
    "every option",
    {
      ...defaults,
      description: "Totals",
      owner: "Billing team",
      runbook: "https://wiki.example.com/totals",
      schedule: { cron: "0 9 * * 1-5", timeZone: "Asia/Tokyo", calendar: "jp" },
      period: { unit: "day", offset: -1 },
      stages: [{ name: "run", kind: "save", repeatSafe: "content_keyed" }],
      checks: [{ id: "ledger", question: "Is the ledger open?", howToCheck: "Ask accounts." }],
      caps: { resumes: null, durationSeconds: null, costUsd: null },
      catchUp: "latest",
      needsApproval: true,
      urgent: true,
      tags: ["billing", "a, b"],
      alerts: "summary",
      lateSeconds: 7200,
      resume: { via: "webhook", url: "https://jobs.example.com/resume", timeoutSeconds: 5 },
      needs: ["extract", "日次 集計"],
      waitSeconds: 0,
      overlap: "allow",
      retry: { count: 2, seconds: 600, costUsd: 0 },
      notepadReview: {
        read_only: true,
        same_result: false,
        content_keyed: true,
        idempotency_key: false,
        queryable: true,
      },
    },
  ],
])("saving the form untouched keeps %s", (_, job) => {
  expect(jobInput.parse(inputOf(draftOf(job, "UTC"), job.since))).toEqual(job);
});
