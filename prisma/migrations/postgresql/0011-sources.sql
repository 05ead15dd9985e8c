CREATE TABLE "Source" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "kind" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "sealed" TEXT,
  "bookmark" TEXT,
  "staleSeconds" INTEGER NOT NULL,
  "syncedAt" TIMESTAMP(3),
  "staleAt" TIMESTAMP(3) NOT NULL,
  "failedAt" TIMESTAMP(3),
  "fault" TEXT,
  "alertKey" TEXT,
  "createdAt" TIMESTAMP(3) NOT NULL,
  "removedAt" TIMESTAMP(3)
);
CREATE UNIQUE INDEX "Source_name" ON "Source" ("kind", "name") WHERE "removedAt" IS NULL;

CREATE TABLE "SourceEvidence" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "evidence" TEXT NOT NULL
);

ALTER TABLE "Job" ADD COLUMN "sourceId" TEXT;
ALTER TABLE "Job" ADD COLUMN "sourceKey" TEXT;
ALTER TABLE "Job" ADD COLUMN "sourceWay" TEXT;
ALTER TABLE "Job" ADD COLUMN "sourceSyncedAt" TIMESTAMP(3);
ALTER TABLE "Job" ADD COLUMN "sourceStaleAt" TIMESTAMP(3);
CREATE UNIQUE INDEX "Job_source" ON "Job" ("sourceId", "sourceKey") WHERE "sourceId" IS NOT NULL;
