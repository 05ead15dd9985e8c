CREATE TABLE "AssistantFinding" (
  "id" TEXT PRIMARY KEY NOT NULL,
  "periodId" TEXT NOT NULL,
  "item" TEXT,
  "text" TEXT NOT NULL,
  "version" INTEGER NOT NULL,
  "pulse" TEXT NOT NULL,
  "byId" TEXT NOT NULL,
  "byName" TEXT NOT NULL,
  "at" TIMESTAMP(3) NOT NULL
);
CREATE INDEX "AssistantFinding_period" ON "AssistantFinding" ("periodId");
