CREATE TABLE "Notice" (
  "id" INTEGER PRIMARY KEY AUTOINCREMENT,
  "key" TEXT NOT NULL,
  "event" TEXT NOT NULL,
  "job" TEXT NOT NULL,
  "period" TEXT,
  "at" DATETIME NOT NULL,
  "channels" INTEGER NOT NULL,
  "unheard" BOOLEAN NOT NULL
);
CREATE INDEX "Notice_unheard" ON "Notice" ("unheard", "key");

CREATE TABLE "Delivery" (
  "id" INTEGER PRIMARY KEY AUTOINCREMENT,
  "messageId" TEXT NOT NULL UNIQUE,
  "channelId" TEXT NOT NULL,
  "key" TEXT NOT NULL,
  "event" TEXT NOT NULL,
  "urgent" BOOLEAN NOT NULL,
  "to" TEXT,
  "content" TEXT NOT NULL,
  "open" BOOLEAN NOT NULL,
  "foldedInto" TEXT,
  "status" TEXT NOT NULL,
  "attempts" INTEGER NOT NULL,
  "cause" TEXT,
  "createdAt" DATETIME NOT NULL,
  "dueAt" DATETIME NOT NULL,
  "triedAt" DATETIME,
  "sentAt" DATETIME
);
CREATE INDEX "Delivery_history" ON "Delivery" ("channelId", "id");
CREATE INDEX "Delivery_queue" ON "Delivery" ("channelId", "status", "id");
CREATE INDEX "Delivery_open" ON "Delivery" ("open", "key");
CREATE INDEX "Delivery_folded" ON "Delivery" ("foldedInto") WHERE "foldedInto" IS NOT NULL;

CREATE TABLE "ChannelState" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "leaseId" TEXT,
  "busyUntil" DATETIME NOT NULL,
  "failures" INTEGER NOT NULL,
  "cause" TEXT,
  "okAt" DATETIME
);

CREATE TABLE "SenderPass" (
  "id" INTEGER NOT NULL PRIMARY KEY,
  "at" DATETIME NOT NULL
);
