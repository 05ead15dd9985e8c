ALTER TABLE "N8nPoll" RENAME TO "SourcePoll";
ALTER INDEX "N8nPoll_pkey" RENAME TO "SourcePoll_pkey";
