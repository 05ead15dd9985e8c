ALTER TABLE "Job" ADD COLUMN "edition" INTEGER;
ALTER TABLE "Job" ADD COLUMN "backlog" TEXT;
ALTER TABLE "Period" ADD COLUMN "edition" INTEGER;
CREATE INDEX "Job_backlog" ON "Job" ("backlog") WHERE "backlog" IS NOT NULL;

CREATE TABLE "StageChange" (
  "jobId" INTEGER NOT NULL,
  "edition" INTEGER NOT NULL,
  "detail" TEXT NOT NULL,
  PRIMARY KEY ("jobId", "edition")
);

CREATE INDEX "PeriodNeed_period" ON "PeriodNeed" ("periodId");
