-- The few periods that were active more than an hour from their scheduled time: long runs, late runs and resumes.
CREATE INDEX "Period_far_activity" ON "Period" ("activeAt", "sortAt")
  WHERE ABS(CAST(date_part('epoch', "activeAt") * 1000 AS BIGINT) - CAST(date_part('epoch', "sortAt") * 1000 AS BIGINT)) > 3600000;
CREATE INDEX "Order_issued" ON "Order" ("issuedAt");

-- Each tag has its own sign-off of a window.
ALTER TABLE "SignedShift" ADD COLUMN "tag" TEXT NOT NULL DEFAULT '';
DROP INDEX "SignedShift_window";
CREATE UNIQUE INDEX "SignedShift_window" ON "SignedShift" ("tag", "toAt", "fromAt");
