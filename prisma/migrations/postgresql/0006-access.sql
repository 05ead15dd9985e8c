CREATE TABLE "AttemptCount" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "count" INTEGER NOT NULL,
  "until" TIMESTAMP(3) NOT NULL
);
CREATE INDEX "AttemptCount_until" ON "AttemptCount" ("until");

CREATE TABLE "KnownAddress" (
  "id" TEXT NOT NULL PRIMARY KEY,
  "until" TIMESTAMP(3) NOT NULL
);

CREATE INDEX "AuditEntry_actor" ON "AuditEntry" ("actorId", "id");
CREATE INDEX "AuditEntry_action" ON "AuditEntry" ("action", "id");
CREATE INDEX "AuditEntry_at" ON "AuditEntry" ("at");

CREATE FUNCTION "refuse_audit_change"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'The audit log can only be added to.';
END
$$;

CREATE TRIGGER "AuditEntry_no_change" BEFORE UPDATE OR DELETE OR TRUNCATE ON "AuditEntry"
FOR EACH STATEMENT EXECUTE FUNCTION "refuse_audit_change"();
