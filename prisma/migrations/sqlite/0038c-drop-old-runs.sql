-- The old table goes only if the new one has as many runs.
CREATE TEMP TABLE "RunsLeftOut" ("runs" INTEGER CONSTRAINT "every_run_was_copied" CHECK ("runs" = 0));
INSERT INTO "RunsLeftOut" SELECT (SELECT count(*) FROM "Run") - (SELECT count(*) FROM "NewRun");
DROP TABLE "RunsLeftOut";

DROP TABLE "Run";
ALTER TABLE "NewRun" RENAME TO "Run";

CREATE UNIQUE INDEX "Run_name" ON "Run" ("periodId", "runId");
CREATE INDEX "Run_lookup" ON "Run" ("runId", "jobId", "inferred");
CREATE INDEX "Run_packed" ON "Run" ("packedAt") WHERE "packedAt" IS NOT NULL;
