CREATE TABLE "AttemptCount" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "count" INTEGER NOT NULL,
  "until" DATETIME NOT NULL
);
CREATE INDEX "AttemptCount_until" ON "AttemptCount" ("until");

CREATE TABLE "KnownAddress" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "until" DATETIME NOT NULL
);

CREATE INDEX "AuditEntry_actor" ON "AuditEntry" ("actorId", "id");
CREATE INDEX "AuditEntry_action" ON "AuditEntry" ("action", "id");
CREATE INDEX "AuditEntry_at" ON "AuditEntry" ("at");

CREATE TRIGGER "AuditEntry_no_update" BEFORE UPDATE ON "AuditEntry"
BEGIN SELECT RAISE(ABORT, 'The audit log can only be added to.'); END;

CREATE TRIGGER "AuditEntry_no_delete" BEFORE DELETE ON "AuditEntry"
BEGIN SELECT RAISE(ABORT, 'The audit log can only be added to.'); END;

-- INSERT OR REPLACE deletes the old row without running the trigger above.
CREATE TRIGGER "AuditEntry_no_replace" BEFORE INSERT ON "AuditEntry"
WHEN NEW."id" > 0 AND EXISTS (SELECT 1 FROM "AuditEntry" WHERE "id" = NEW."id")
BEGIN SELECT RAISE(ABORT, 'The audit log can only be added to.'); END;
