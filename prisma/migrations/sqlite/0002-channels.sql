CREATE TABLE "Channel" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT NOT NULL,
  "kind" TEXT NOT NULL,
  "sealed" TEXT NOT NULL,
  "rules" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "removedAt" DATETIME
);
