ALTER TABLE "Job" ADD COLUMN "formerStages" TEXT;
ALTER TABLE "Job" ADD COLUMN "personFields" TEXT;
ALTER TABLE "Job" ADD COLUMN "rejectedChange" TEXT;
ALTER TABLE "Period" ADD COLUMN "pinnedStages" TEXT;
ALTER TABLE "Period" ADD COLUMN "harmless" BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE "Period" ADD COLUMN "idle" BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE "Period" ADD COLUMN "rulesVersion" INTEGER NOT NULL DEFAULT 0;
CREATE INDEX "Period_rules" ON "Period" ("rulesVersion", "sortAt");

-- Until now a ping could not name an order. Where its run has one, the server guessed it, and that proves nothing.
UPDATE "Run" SET "fold" = ("fold"::jsonb #- '{details,orderId}')::text
WHERE "id" IN (
  SELECT r."id" FROM "Order" o JOIN "Run" r ON r."periodId" = o."periodId" AND r."runId" = o."runId"
  WHERE NOT EXISTS (SELECT 1 FROM "Record" WHERE "runRowId" = r."id" AND "senderId" <> 'ping')
    AND EXISTS (SELECT 1 FROM "Record" WHERE "runRowId" = r."id")
);
