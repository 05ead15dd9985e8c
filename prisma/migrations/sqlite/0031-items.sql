ALTER TABLE "Period" ADD COLUMN "items" TEXT;

-- The keyed effects that are stored already come here when the watcher judges their periods by the new rules.
CREATE TABLE "Item" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "periodId" TEXT NOT NULL,
  "stage" TEXT NOT NULL,
  "key" TEXT NOT NULL,
  "position" INTEGER NOT NULL,
  "source" TEXT NOT NULL,
  "state" TEXT NOT NULL,
  "vanished" BOOLEAN NOT NULL,
  "leftOut" BOOLEAN NOT NULL,
  "runId" TEXT,
  "listedBy" TEXT,
  "ref" TEXT,
  "answer" TEXT,
  "answerVersion" INTEGER,
  "answeredAt" DATETIME,
  "answeredBy" TEXT,
  "answeredById" TEXT,
  "finding" TEXT,
  "findingDetail" TEXT,
  "probedAt" DATETIME
);
CREATE INDEX "Item_position" ON "Item" ("periodId", "position");
CREATE INDEX "Item_state" ON "Item" ("periodId", "state", "position");
