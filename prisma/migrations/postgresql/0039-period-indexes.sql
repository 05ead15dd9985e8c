ALTER TABLE "Period" ADD COLUMN "holds" TEXT;
ALTER TABLE "Period" ADD COLUMN "coverable" BOOLEAN;

DROP INDEX "Period_worst_first";
DROP INDEX "Period_history";
DROP INDEX "Period_rules";
DROP INDEX "Period_alert";

-- These may mark too many. Whoever reads a mark judges the period, and clears one that is wrong.
UPDATE "Period" SET
  "holds" = CASE WHEN NOT "mayHaveWritten" THEN NULL WHEN "nextLookAt" IS NULL THEN 'effect' ELSE 'run' END,
  "coverable" = CASE WHEN ("harmless" OR "reason" = 'restored') AND NOT "requested"
    AND "jobId" IN (SELECT "id" FROM "Job" WHERE "definition" LIKE '%"catchUp":"latest"%') THEN TRUE END
WHERE "rank" < 10;

-- Besides the primary key, a healthy period is only in this one. A search can pass over periods without reading them.
CREATE INDEX "Period_history" ON "Period" ("jobId", "sortAt", "rank", "saved");

-- Rank 18 is "ok".
CREATE INDEX "Period_worst_first" ON "Period" ("rank", "since", "id") WHERE "rank" <> 18;
CREATE INDEX "Period_job_worst_first" ON "Period" ("jobId", "rank", "since", "id") WHERE "rank" <> 18;

CREATE INDEX "Period_holds" ON "Period" ("jobId", "holds", "sortAt") WHERE "holds" IS NOT NULL;
CREATE INDEX "Period_coverable" ON "Period" ("jobId", "sortAt") WHERE "coverable" IS NOT NULL;
CREATE INDEX "Period_rules" ON "Period" ("rulesVersion", "sortAt") WHERE "rulesVersion" < 3;

CREATE INDEX "Period_alert" ON "Period" (
  "alertId", "alertPhase", (CASE WHEN "ownerId" IS NULL THEN 0 ELSE 1 END + CASE WHEN "history" THEN 2 ELSE 0 END), "pageAt", "since"
) WHERE "alertId" IS NOT NULL;
CREATE INDEX "Period_alert_taken" ON "Period" ("alertId", "alertPhase", "ownedAt", "pageAt" DESC, "since" DESC)
  WHERE "alertPhase" IS NOT NULL AND "ownedAt" IS NOT NULL;
