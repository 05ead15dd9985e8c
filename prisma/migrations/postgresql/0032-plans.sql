ALTER TABLE "Job" ADD COLUMN "chain" INTEGER;
CREATE INDEX "Job_chain" ON "Job" ("chain") WHERE "chain" IS NOT NULL;

ALTER TABLE "Period" ADD COLUMN "upstream" TEXT;
ALTER TABLE "Period" ADD COLUMN "planId" TEXT;
ALTER TABLE "Period" ADD COLUMN "requested" BOOLEAN NOT NULL DEFAULT false;

CREATE TABLE "PeriodNeed" (
  "neededId" TEXT NOT NULL,
  "periodId" TEXT NOT NULL,
  PRIMARY KEY ("neededId", "periodId")
);

CREATE TABLE "Plan" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "status" TEXT NOT NULL,
  "request" TEXT NOT NULL,
  "reason" TEXT NOT NULL,
  "byId" TEXT NOT NULL,
  "byName" TEXT NOT NULL,
  "createdAt" TIMESTAMP(3) NOT NULL,
  "confirmation" TEXT,
  "stop" TEXT,
  "endedAt" TIMESTAMP(3)
);
CREATE INDEX "Plan_status" ON "Plan" ("status");

CREATE TABLE "PlanStep" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "planId" TEXT NOT NULL REFERENCES "Plan" ("id"),
  "position" INTEGER NOT NULL,
  "jobId" INTEGER NOT NULL,
  "period" TEXT NOT NULL,
  "periodId" TEXT NOT NULL,
  "action" TEXT NOT NULL,
  "why" TEXT NOT NULL,
  "status" TEXT NOT NULL,
  "version" INTEGER NOT NULL,
  "asks" TEXT NOT NULL,
  "waitsFor" TEXT,
  "orderId" TEXT
);
CREATE INDEX "PlanStep_plan" ON "PlanStep" ("planId", "status", "jobId", "position");
CREATE INDEX "PlanStep_period" ON "PlanStep" ("periodId");
CREATE INDEX "PlanStep_job" ON "PlanStep" ("jobId", "planId");
CREATE INDEX "PlanStep_running" ON "PlanStep" ("status", "planId");
