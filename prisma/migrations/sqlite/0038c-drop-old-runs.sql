-- The records point to no table between these two statements.
PRAGMA defer_foreign_keys = ON;
DROP TABLE "Run";
ALTER TABLE "NewRun" RENAME TO "Run";
PRAGMA defer_foreign_keys = OFF;

CREATE UNIQUE INDEX "Run_name" ON "Run" ("periodId", "runId");
CREATE INDEX "Run_lookup" ON "Run" ("runId", "jobId", "inferred");
CREATE INDEX "Run_packed" ON "Run" ("packedAt") WHERE "packedAt" IS NOT NULL;
