ALTER TABLE "Period" ADD COLUMN "figures" TEXT;
CREATE INDEX "Period_without_figures" ON "Period" ("sortAt") WHERE "figures" IS NULL;

CREATE TABLE "FigureWeek" (
  "jobId" INTEGER NOT NULL,
  "week" INTEGER NOT NULL,
  "tally" TEXT,
  PRIMARY KEY ("jobId", "week")
);
CREATE INDEX "FigureWeek_to_add_up" ON "FigureWeek" ("week", "jobId") WHERE "tally" IS NULL;
INSERT INTO "FigureWeek" ("jobId", "week")
  SELECT DISTINCT "jobId", floor((extract(epoch FROM "sortAt") + 259200) / 604800) FROM "Period";

CREATE TABLE "CounterStep" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "amounts" TEXT NOT NULL
);
