CREATE TABLE "SharedSecret" (
  "id" INTEGER NOT NULL PRIMARY KEY,
  "fingerprint" TEXT NOT NULL
);
