-- An older server that still runs must fail from here on, and not write behind the copy.
ALTER TABLE "Run" RENAME COLUMN "fold" TO "oldFold";

CREATE TABLE "NewRun" (
  "packedAt" DATETIME,
  "jobId" INTEGER NOT NULL,
  "recordCount" INTEGER NOT NULL,
  "inferred" BOOLEAN NOT NULL,
  "id" TEXT NOT NULL PRIMARY KEY,
  "periodId" TEXT NOT NULL REFERENCES "Period" ("id"),
  "runId" TEXT NOT NULL,
  "packed" BLOB NOT NULL
);
