CREATE TABLE "Alert" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "jobId" INTEGER NOT NULL REFERENCES "Job" ("id"),
  "openedAt" TIMESTAMP(3) NOT NULL,
  "period" TEXT NOT NULL,
  "raisedAt" TIMESTAMP(3),
  "severity" INTEGER NOT NULL,
  "callingAt" TIMESTAMP(3),
  "reminders" INTEGER NOT NULL,
  "remindedAt" TIMESTAMP(3),
  "escalatedAt" TIMESTAMP(3),
  "calmAt" TIMESTAMP(3),
  "closedAt" TIMESTAMP(3),
  "endings" TEXT,
  "nextLookAt" TIMESTAMP(3)
);
CREATE UNIQUE INDEX "Alert_one_open" ON "Alert" ("jobId") WHERE "closedAt" IS NULL;
CREATE INDEX "Alert_job" ON "Alert" ("jobId", "id");
CREATE INDEX "Alert_next_look" ON "Alert" ("nextLookAt") WHERE "nextLookAt" IS NOT NULL;

ALTER TABLE "Period" ADD COLUMN "ownerId" TEXT;
ALTER TABLE "Period" ADD COLUMN "ownedAt" TIMESTAMP(3);
ALTER TABLE "Period" ADD COLUMN "history" BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE "Period" ADD COLUMN "alertId" TEXT;
ALTER TABLE "Period" ADD COLUMN "alertPhase" TEXT;
ALTER TABLE "Period" ADD COLUMN "pageAt" TIMESTAMP(3);
CREATE INDEX "Period_alert" ON "Period" ("alertId", "alertPhase") WHERE "alertId" IS NOT NULL;
CREATE INDEX "Period_owner" ON "Period" ("ownerId", "rank") WHERE "ownerId" IS NOT NULL;

-- Stops from before there were alerts page nobody.
UPDATE "Period" SET "history" = TRUE WHERE "rank" < 10;
UPDATE "Period" SET ("ownerId", "ownedAt") = (
  SELECT "toId", "createdAt" FROM "Handoff"
  WHERE "periodId" = "Period"."id" AND "status" <> 'withdrawn' ORDER BY "id" DESC LIMIT 1
) WHERE "owner" IS NOT NULL;
