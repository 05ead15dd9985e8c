CREATE TABLE "N8nPoll" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "dueAt" DATETIME NOT NULL,
  "leaseId" TEXT,
  "busyUntil" DATETIME NOT NULL
);

CREATE TABLE "N8nWorkflow" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "sourceId" TEXT NOT NULL,
  "jobId" INTEGER NOT NULL,
  "state" TEXT NOT NULL,
  "editedAt" DATETIME NOT NULL,
  "watchedFrom" DATETIME NOT NULL
);
CREATE INDEX "N8nWorkflow_source" ON "N8nWorkflow" ("sourceId");

CREATE TABLE "N8nExecution" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "sourceId" TEXT NOT NULL,
  "workflowId" TEXT NOT NULL,
  "jobId" INTEGER NOT NULL,
  "runId" TEXT,
  "open" BOOLEAN NOT NULL,
  "status" TEXT NOT NULL,
  "startedAt" DATETIME NOT NULL,
  "stoppedAt" DATETIME,
  "heardAt" DATETIME,
  "ranAsOf" DATETIME NOT NULL,
  "failedStage" TEXT,
  "retried" BOOLEAN NOT NULL,
  "doubt" TEXT
);
CREATE INDEX "N8nExecution_open" ON "N8nExecution" ("sourceId", "open");
CREATE INDEX "N8nExecution_run" ON "N8nExecution" ("jobId", "runId");
