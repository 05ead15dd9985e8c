ALTER TABLE "FigureWeek" ADD COLUMN "hoursUntil" INTEGER;

CREATE TABLE "FigureHour" (
  "jobId" INTEGER NOT NULL,
  "hour" INTEGER NOT NULL,
  "tally" TEXT NOT NULL,
  PRIMARY KEY ("jobId", "hour")
);

-- A busy week is added up again, and then gets its hours.
UPDATE "FigureWeek" SET "tally" = NULL WHERE "tally" IS NOT NULL AND (
  SELECT 1 FROM "Period" p WHERE p."jobId" = "FigureWeek"."jobId"
    AND p."sortAt" >= TIMESTAMP '1969-12-29' + "FigureWeek"."week" * INTERVAL '7 days'
    AND p."sortAt" < TIMESTAMP '1970-01-05' + "FigureWeek"."week" * INTERVAL '7 days'
  LIMIT 1 OFFSET 199
) IS NOT NULL;

-- It counts the open stops without reading them, and finds those in one state.
CREATE INDEX "Period_stops" ON "Period" ("jobId", "state", "rank", "since", "id", "spanCount") WHERE "rank" < 10;
CREATE INDEX "Period_job_spans" ON "Period" ("jobId", "sortAt") WHERE "spanCount" IS NOT NULL;

CREATE INDEX "Job_tagged" ON "Job" ("id") WHERE "definition" LIKE '%"tags":["%';
