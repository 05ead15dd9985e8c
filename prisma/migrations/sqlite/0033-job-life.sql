ALTER TABLE "Job" ADD COLUMN "formerNames" TEXT;
ALTER TABLE "Job" ADD COLUMN "archivedAt" DATETIME;
ALTER TABLE "Job" ADD COLUMN "archive" TEXT;
ALTER TABLE "Job" ADD COLUMN "plannedPause" TEXT;
ALTER TABLE "Job" ADD COLUMN "pauseStartsAt" DATETIME;
ALTER TABLE "Job" ADD COLUMN "ranges" TEXT;
CREATE INDEX "Job_pauseStartsAt" ON "Job" ("pauseStartsAt") WHERE "pauseStartsAt" IS NOT NULL;

CREATE TABLE "FormerName" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "jobId" INTEGER NOT NULL
);
