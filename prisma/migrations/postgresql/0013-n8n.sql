CREATE TABLE "N8nPoll" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "dueAt" TIMESTAMP(3) NOT NULL,
  "leaseId" TEXT,
  "busyUntil" TIMESTAMP(3) NOT NULL
);

CREATE TABLE "N8nWorkflow" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "sourceId" TEXT NOT NULL,
  "jobId" INTEGER NOT NULL,
  "state" TEXT NOT NULL,
  "editedAt" TIMESTAMP(3) NOT NULL,
  "watchedFrom" TIMESTAMP(3) NOT NULL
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
  "startedAt" TIMESTAMP(3) NOT NULL,
  "stoppedAt" TIMESTAMP(3),
  "heardAt" TIMESTAMP(3),
  "ranAsOf" TIMESTAMP(3) NOT NULL,
  "failedStage" TEXT,
  "retried" BOOLEAN NOT NULL,
  "doubt" TEXT
);
CREATE INDEX "N8nExecution_open" ON "N8nExecution" ("sourceId", "open");
CREATE INDEX "N8nExecution_run" ON "N8nExecution" ("jobId", "runId");
