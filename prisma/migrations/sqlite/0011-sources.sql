CREATE TABLE "Source" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "kind" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "sealed" TEXT,
  "bookmark" TEXT,
  "staleSeconds" INTEGER NOT NULL,
  "syncedAt" DATETIME,
  "staleAt" DATETIME NOT NULL,
  "failedAt" DATETIME,
  "fault" TEXT,
  "alertKey" TEXT,
  "createdAt" DATETIME NOT NULL,
  "removedAt" DATETIME
);
CREATE UNIQUE INDEX "Source_name" ON "Source" ("kind", "name") WHERE "removedAt" IS NULL;

CREATE TABLE "SourceEvidence" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "evidence" TEXT NOT NULL
);

ALTER TABLE "Job" ADD COLUMN "sourceId" TEXT;
ALTER TABLE "Job" ADD COLUMN "sourceKey" TEXT;
ALTER TABLE "Job" ADD COLUMN "sourceWay" TEXT;
ALTER TABLE "Job" ADD COLUMN "sourceSyncedAt" DATETIME;
ALTER TABLE "Job" ADD COLUMN "sourceStaleAt" DATETIME;
CREATE UNIQUE INDEX "Job_source" ON "Job" ("sourceId", "sourceKey") WHERE "sourceId" IS NOT NULL;
