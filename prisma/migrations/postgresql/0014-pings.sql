CREATE TABLE "PingCheck" (
  "id" INTEGER NOT NULL PRIMARY KEY REFERENCES "Job" ("id"),
  "jobKey" TEXT NOT NULL,
  "uuidHash" TEXT NOT NULL,
  "sealedUuid" TEXT NOT NULL,
  "standIn" BOOLEAN NOT NULL,
  "slug" TEXT,
  "importedAs" TEXT,
  "postOnly" BOOLEAN NOT NULL,
  "pairing" TEXT NOT NULL
);
CREATE UNIQUE INDEX "PingCheck_uuid" ON "PingCheck" ("uuidHash");
CREATE UNIQUE INDEX "PingCheck_imported" ON "PingCheck" ("importedAs");
CREATE INDEX "PingCheck_slug" ON "PingCheck" ("slug");

CREATE TABLE "PingKey" (
  "id" INTEGER NOT NULL PRIMARY KEY,
  "hash" TEXT NOT NULL,
  "sealed" TEXT NOT NULL
);
