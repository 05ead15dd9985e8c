CREATE TABLE "Alert" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "jobId" INTEGER NOT NULL REFERENCES "Job" ("id"),
  "openedAt" DATETIME NOT NULL,
  "period" TEXT NOT NULL,
  "raisedAt" DATETIME,
  "severity" INTEGER NOT NULL,
  "callingAt" DATETIME,
  "reminders" INTEGER NOT NULL,
  "remindedAt" DATETIME,
  "escalatedAt" DATETIME,
  "calmAt" DATETIME,
  "closedAt" DATETIME,
  "endings" TEXT,
  "nextLookAt" DATETIME
);
CREATE UNIQUE INDEX "Alert_one_open" ON "Alert" ("jobId") WHERE "closedAt" IS NULL;
CREATE INDEX "Alert_job" ON "Alert" ("jobId", "id");
CREATE INDEX "Alert_next_look" ON "Alert" ("nextLookAt") WHERE "nextLookAt" IS NOT NULL;

ALTER TABLE "Period" ADD COLUMN "ownerId" TEXT;
ALTER TABLE "Period" ADD COLUMN "ownedAt" DATETIME;
ALTER TABLE "Period" ADD COLUMN "history" BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE "Period" ADD COLUMN "alertId" TEXT;
ALTER TABLE "Period" ADD COLUMN "alertPhase" TEXT;
ALTER TABLE "Period" ADD COLUMN "pageAt" DATETIME;
CREATE INDEX "Period_alert" ON "Period" ("alertId", "alertPhase") WHERE "alertId" IS NOT NULL;
CREATE INDEX "Period_owner" ON "Period" ("ownerId", "rank") WHERE "ownerId" IS NOT NULL;

-- Stops from before there were alerts page nobody.
UPDATE "Period" SET "history" = TRUE WHERE "rank" < 10;
UPDATE "Period" SET ("ownerId", "ownedAt") = (
  SELECT "toId", "createdAt" FROM "Handoff"
  WHERE "periodId" = "Period"."id" AND "status" <> 'withdrawn' ORDER BY "id" DESC LIMIT 1
) WHERE "owner" IS NOT NULL;
