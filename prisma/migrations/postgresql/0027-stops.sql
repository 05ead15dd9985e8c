CREATE INDEX "Stop_period" ON "Stop" ("periodId", "at");
