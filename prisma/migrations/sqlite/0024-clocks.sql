CREATE INDEX "Job_clock_differs" ON "Job" ("id") WHERE REPLACE("hosts", '"clockAheadSeconds":null', '') LIKE '%"clockAheadSeconds":%';
