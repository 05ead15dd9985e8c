CREATE TABLE "Import" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT,
  "digest" TEXT NOT NULL,
  "byName" TEXT NOT NULL,
  "status" TEXT NOT NULL,
  "total" INTEGER NOT NULL,
  "done" INTEGER NOT NULL,
  "accepted" INTEGER NOT NULL,
  "startedAt" TIMESTAMP(3) NOT NULL,
  "heardAt" TIMESTAMP(3) NOT NULL
);
CREATE INDEX "Import_unfinished" ON "Import" ("status", "digest");

ALTER TABLE "Record" ADD COLUMN "importId" TEXT;
