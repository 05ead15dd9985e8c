-- Evidence now expires with its records. This is for the runs whose records have gone already.
UPDATE "SourceEvidence"
SET "evidence" = ("evidence"::jsonb || '{"output":null,"error":null,"deliveryError":null,"nodes":null,"expired":true}'::jsonb)::text
WHERE "id" IN (
  SELECT "lookup" FROM "Run"
  WHERE "fold" LIKE '%"removed":{%' AND NOT EXISTS (SELECT 1 FROM "Record" WHERE "runRowId" = "Run"."id")
);

-- Finds the imported record that a row had under another job or period.
CREATE INDEX "Record_imported_hash" ON "Record" ("hash") WHERE "importId" IS NOT NULL AND "voidedAt" IS NULL;
