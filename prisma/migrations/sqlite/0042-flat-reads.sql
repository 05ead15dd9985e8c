ALTER TABLE "FigureWeek" ADD COLUMN "hoursUntil" INTEGER;

CREATE TABLE "FigureHour" (
  "jobId" INTEGER NOT NULL,
  "hour" INTEGER NOT NULL,
  "tally" TEXT NOT NULL,
  PRIMARY KEY ("jobId", "hour")
) WITHOUT ROWID;

-- A busy week is added up again, and then gets its hours.
UPDATE "FigureWeek" SET "tally" = NULL WHERE "tally" IS NOT NULL AND (
  SELECT 1 FROM "Period" p WHERE p."jobId" = "FigureWeek"."jobId"
    AND p."sortAt" >= "FigureWeek"."week" * 604800000 - 259200000
    AND p."sortAt" < "FigureWeek"."week" * 604800000 + 345600000
  LIMIT 1 OFFSET 199
) IS NOT NULL;

-- It counts the open stops without reading them, and finds those in one state.
CREATE INDEX "Period_stops" ON "Period" ("jobId", "state", "rank", "since", "id", "spanCount") WHERE "rank" < 9 OR "rank" < 10;
CREATE INDEX "Period_job_spans" ON "Period" ("jobId", "sortAt") WHERE "spanCount" IS NOT NULL;

CREATE INDEX "Job_tagged" ON "Job" ("id") WHERE "definition" LIKE '%"tags":["%';
