CREATE TABLE "ImportMapping" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "headers" TEXT NOT NULL,
  "choices" TEXT NOT NULL,
  "byName" TEXT NOT NULL,
  "savedAt" DATETIME NOT NULL
);
