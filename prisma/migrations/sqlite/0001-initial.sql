CREATE TABLE "User" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT NOT NULL,
  "email" TEXT NOT NULL UNIQUE,
  "emailVerified" BOOLEAN NOT NULL,
  "image" TEXT,
  "role" TEXT NOT NULL,
  "removedAt" DATETIME,
  "createdAt" DATETIME NOT NULL,
  "updatedAt" DATETIME NOT NULL
);

CREATE TABLE "Session" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "token" TEXT NOT NULL UNIQUE,
  "userId" TEXT NOT NULL REFERENCES "User" ("id"),
  "expiresAt" DATETIME NOT NULL,
  "ipAddress" TEXT,
  "userAgent" TEXT,
  "createdAt" DATETIME NOT NULL,
  "updatedAt" DATETIME NOT NULL
);
CREATE INDEX "Session_user" ON "Session" ("userId");

CREATE TABLE "Account" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "accountId" TEXT NOT NULL,
  "providerId" TEXT NOT NULL,
  "userId" TEXT NOT NULL REFERENCES "User" ("id"),
  "password" TEXT,
  "accessToken" TEXT,
  "refreshToken" TEXT,
  "idToken" TEXT,
  "accessTokenExpiresAt" DATETIME,
  "refreshTokenExpiresAt" DATETIME,
  "scope" TEXT,
  "createdAt" DATETIME NOT NULL,
  "updatedAt" DATETIME NOT NULL
);
CREATE INDEX "Account_user" ON "Account" ("userId");

CREATE TABLE "Verification" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "identifier" TEXT NOT NULL,
  "value" TEXT NOT NULL,
  "expiresAt" DATETIME NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "updatedAt" DATETIME NOT NULL
);
CREATE INDEX "Verification_identifier" ON "Verification" ("identifier");

CREATE TABLE "Token" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "name" TEXT NOT NULL,
  "kind" TEXT NOT NULL,
  "hash" TEXT NOT NULL UNIQUE,
  "userId" TEXT REFERENCES "User" ("id"),
  "jobs" TEXT,
  "createdBy" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "revokedAt" DATETIME
);

CREATE TABLE "Invitation" (
  "hash" TEXT NOT NULL PRIMARY KEY,
  "userId" TEXT REFERENCES "User" ("id"),
  "expiresAt" DATETIME NOT NULL,
  "usedAt" DATETIME
);

CREATE TABLE "Job" (
  "id" INTEGER PRIMARY KEY AUTOINCREMENT,
  "key" TEXT NOT NULL UNIQUE,
  "name" TEXT NOT NULL,
  "definition" TEXT NOT NULL,
  "confirmed" BOOLEAN NOT NULL,
  "watched" BOOLEAN NOT NULL,
  "paused" BOOLEAN NOT NULL,
  "pauses" TEXT NOT NULL,
  "pendingChange" TEXT,
  "notepad" TEXT,
  "nextLookAt" DATETIME,
  "webhookSecret" TEXT,
  "agentName" TEXT,
  "agentSeenAt" DATETIME,
  "createdAt" DATETIME NOT NULL
);
CREATE INDEX "Job_next_look" ON "Job" ("nextLookAt");

CREATE TABLE "Period" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "jobId" INTEGER NOT NULL REFERENCES "Job" ("id"),
  "name" TEXT NOT NULL,
  "slotAt" DATETIME,
  "dueAt" DATETIME,
  "frozenStages" TEXT,
  "handled" BOOLEAN NOT NULL,
  "owner" TEXT,
  "probeRound" INTEGER NOT NULL,
  "version" INTEGER NOT NULL,
  "substance" TEXT NOT NULL,
  "state" TEXT NOT NULL,
  "reason" TEXT NOT NULL,
  "rank" INTEGER NOT NULL,
  "since" DATETIME NOT NULL,
  "sortAt" DATETIME NOT NULL,
  "activeAt" DATETIME,
  "saved" BOOLEAN NOT NULL,
  "mayHaveWritten" BOOLEAN NOT NULL,
  "summary" TEXT NOT NULL,
  "nextLookAt" DATETIME
);
CREATE INDEX "Period_worst_first" ON "Period" ("rank", "since", "id");
CREATE INDEX "Period_history" ON "Period" ("jobId", "sortAt");
CREATE INDEX "Period_next_look" ON "Period" ("nextLookAt") WHERE "nextLookAt" IS NOT NULL;

CREATE TABLE "Run" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "periodId" TEXT NOT NULL REFERENCES "Period" ("id"),
  "runId" TEXT NOT NULL,
  "lookup" TEXT NOT NULL,
  "inferred" BOOLEAN NOT NULL,
  "recordCount" INTEGER NOT NULL,
  "fold" TEXT NOT NULL
);
CREATE UNIQUE INDEX "Run_name" ON "Run" ("periodId", "runId");
CREATE INDEX "Run_lookup" ON "Run" ("lookup", "inferred");

CREATE TABLE "Record" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "runRowId" TEXT NOT NULL REFERENCES "Run" ("id"),
  "sequence" INTEGER NOT NULL,
  "hash" TEXT NOT NULL,
  "receivedAt" DATETIME NOT NULL,
  "senderId" TEXT NOT NULL,
  "report" TEXT NOT NULL,
  "voidedAt" DATETIME,
  "voidedBy" TEXT,
  "voidReason" TEXT
);
CREATE INDEX "Record_run" ON "Record" ("runRowId", "hash");

CREATE TABLE "Act" (
  "id" INTEGER PRIMARY KEY AUTOINCREMENT,
  "periodId" TEXT NOT NULL REFERENCES "Period" ("id"),
  "version" INTEGER NOT NULL,
  "at" DATETIME NOT NULL,
  "byId" TEXT NOT NULL,
  "byName" TEXT NOT NULL,
  "detail" TEXT NOT NULL
);
CREATE INDEX "Act_period" ON "Act" ("periodId");

CREATE TABLE "Order" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "periodId" TEXT NOT NULL REFERENCES "Period" ("id"),
  "number" INTEGER NOT NULL,
  "status" TEXT NOT NULL,
  "via" TEXT NOT NULL,
  "fromStage" TEXT NOT NULL,
  "stages" TEXT NOT NULL,
  "inherits" TEXT NOT NULL,
  "replaces" TEXT NOT NULL,
  "repeats" TEXT NOT NULL,
  "version" INTEGER NOT NULL,
  "pulse" TEXT NOT NULL,
  "laterSaved" BOOLEAN NOT NULL,
  "reason" TEXT NOT NULL,
  "byId" TEXT NOT NULL,
  "byName" TEXT NOT NULL,
  "issuedAt" DATETIME NOT NULL,
  "expiresAt" DATETIME NOT NULL,
  "claimedAt" DATETIME,
  "claimedBy" TEXT,
  "claimHash" TEXT,
  "startedAt" DATETIME,
  "runId" TEXT,
  "endedAt" DATETIME,
  "endCause" TEXT,
  "endNote" TEXT
);
CREATE UNIQUE INDEX "Order_number" ON "Order" ("periodId", "number");
CREATE UNIQUE INDEX "Order_one_live" ON "Order" ("periodId") WHERE "status" IN ('issued', 'claimed', 'started');
CREATE INDEX "Order_status" ON "Order" ("status");

CREATE TABLE "Handoff" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "periodId" TEXT NOT NULL REFERENCES "Period" ("id"),
  "status" TEXT NOT NULL,
  "fromId" TEXT NOT NULL,
  "fromName" TEXT NOT NULL,
  "toId" TEXT NOT NULL,
  "toName" TEXT NOT NULL,
  "condition" TEXT NOT NULL,
  "snapshot" TEXT NOT NULL,
  "createdAt" DATETIME NOT NULL,
  "endedAt" DATETIME
);
CREATE INDEX "Handoff_period" ON "Handoff" ("periodId");
CREATE UNIQUE INDEX "Handoff_one_open" ON "Handoff" ("periodId") WHERE "status" = 'open';

CREATE TABLE "Probe" (
  "id" INTEGER PRIMARY KEY AUTOINCREMENT,
  "periodId" TEXT NOT NULL,
  "version" INTEGER NOT NULL,
  "round" INTEGER NOT NULL,
  "agent" TEXT NOT NULL,
  "at" DATETIME NOT NULL,
  "findings" TEXT NOT NULL
);
CREATE INDEX "Probe_period" ON "Probe" ("periodId", "version");

CREATE TABLE "NotepadChange" (
  "id" INTEGER PRIMARY KEY AUTOINCREMENT,
  "jobId" INTEGER NOT NULL,
  "key" TEXT NOT NULL,
  "value" TEXT,
  "current" BOOLEAN NOT NULL,
  "at" DATETIME NOT NULL,
  "by" TEXT NOT NULL,
  "runId" TEXT
);
CREATE INDEX "NotepadChange_key" ON "NotepadChange" ("jobId", "key", "current");
CREATE INDEX "NotepadChange_history" ON "NotepadChange" ("jobId", "id");
CREATE UNIQUE INDEX "NotepadChange_one_current" ON "NotepadChange" ("jobId", "key") WHERE "current";

CREATE TABLE "Drill" (
  "id" INTEGER PRIMARY KEY AUTOINCREMENT,
  "jobId" INTEGER NOT NULL,
  "at" DATETIME NOT NULL,
  "by" TEXT NOT NULL,
  "stages" TEXT NOT NULL,
  "report" TEXT NOT NULL
);
CREATE INDEX "Drill_job" ON "Drill" ("jobId", "id");

CREATE TABLE "AuditEntry" (
  "id" INTEGER PRIMARY KEY AUTOINCREMENT,
  "at" DATETIME NOT NULL,
  "action" TEXT NOT NULL,
  "actorKind" TEXT NOT NULL,
  "actorId" TEXT NOT NULL,
  "actorName" TEXT NOT NULL,
  "tokenId" TEXT,
  "job" TEXT,
  "period" TEXT,
  "detail" TEXT NOT NULL
);
CREATE INDEX "AuditEntry_period" ON "AuditEntry" ("job", "period", "id");

CREATE TABLE "WatcherPass" (
  "id" INTEGER NOT NULL PRIMARY KEY,
  "at" DATETIME NOT NULL
);
