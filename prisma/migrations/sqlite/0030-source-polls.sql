ALTER TABLE "N8nPoll" RENAME TO "SourcePoll";
