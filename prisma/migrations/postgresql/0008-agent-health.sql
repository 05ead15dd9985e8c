CREATE INDEX "Job_agent_seen" ON "Job" ("agentSeenAt", "agentName") WHERE "agentSeenAt" IS NOT NULL;
CREATE INDEX "Job_needs_agent" ON "Job" ("agentName", "agentSeenAt") WHERE "definition" LIKE '%"via":"agent"%' AND NOT "paused";
