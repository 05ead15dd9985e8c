CREATE TABLE "Calendar" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT NOT NULL,
  "days" TEXT NOT NULL
);

CREATE TABLE "UnwatchedSpan" (
  "id" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
  "beganAt" DATETIME NOT NULL,
  "endedAt" DATETIME NOT NULL
);
CREATE INDEX "UnwatchedSpan_end" ON "UnwatchedSpan" ("endedAt");

ALTER TABLE "Job" ADD COLUMN "formerSchedules" TEXT;
ALTER TABLE "Job" ADD COLUMN "pauseEndsAt" DATETIME;
CREATE INDEX "Job_pause_end" ON "Job" ("pauseEndsAt") WHERE "pauseEndsAt" IS NOT NULL;
