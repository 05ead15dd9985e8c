ALTER TABLE "Period" ADD COLUMN "spanDay" TEXT;
ALTER TABLE "Period" ADD COLUMN "spanCount" INTEGER;
ALTER TABLE "Period" ADD COLUMN "span" TEXT;
CREATE INDEX "Period_span" ON "Period" ("spanDay") WHERE "spanDay" IS NOT NULL;
