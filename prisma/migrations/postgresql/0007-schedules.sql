CREATE TABLE "Calendar" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT NOT NULL,
  "days" TEXT NOT NULL
);

CREATE TABLE "UnwatchedSpan" (
  "id" SERIAL NOT NULL PRIMARY KEY,
  "beganAt" TIMESTAMP(3) NOT NULL,
  "endedAt" TIMESTAMP(3) NOT NULL
);
CREATE INDEX "UnwatchedSpan_end" ON "UnwatchedSpan" ("endedAt");

ALTER TABLE "Job" ADD COLUMN "formerSchedules" TEXT;
ALTER TABLE "Job" ADD COLUMN "pauseEndsAt" TIMESTAMP(3);
CREATE INDEX "Job_pause_end" ON "Job" ("pauseEndsAt") WHERE "pauseEndsAt" IS NOT NULL;
