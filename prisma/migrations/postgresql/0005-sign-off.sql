ALTER TABLE "Handoff" ADD COLUMN "leadReview" TEXT;
CREATE INDEX "Handoff_created" ON "Handoff" ("createdAt");
CREATE INDEX "Handoff_recipient" ON "Handoff" ("toId", "status");

CREATE TABLE "Stop" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "periodId" TEXT NOT NULL,
  "at" TIMESTAMP(3) NOT NULL,
  "state" TEXT NOT NULL,
  "reason" TEXT NOT NULL
);
CREATE INDEX "Stop_at" ON "Stop" ("at");
INSERT INTO "Stop" ("id", "periodId", "at", "state", "reason")
  SELECT "id", "id", "since", "state", "reason" FROM "Period" WHERE "rank" < 10;

CREATE TABLE "SignedShift" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "fromAt" TIMESTAMP(3) NOT NULL,
  "toAt" TIMESTAMP(3) NOT NULL,
  "byId" TEXT NOT NULL,
  "byName" TEXT NOT NULL,
  "signedAt" TIMESTAMP(3) NOT NULL,
  "note" TEXT,
  "selfSigned" BOOLEAN NOT NULL,
  "report" TEXT NOT NULL
);
CREATE UNIQUE INDEX "SignedShift_window" ON "SignedShift" ("toAt", "fromAt");
