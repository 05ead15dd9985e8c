import { createLoader, createParser, parseAsStringLiteral, type inferParserType } from "nuqs/server";
import { parseAsText } from "@/components/ui/list-params";
import { AUDIT_ACTIONS } from "@/lib/protocol/audit";

const parseAsInstant = createParser({
  parse(text) {
    const time = Date.parse(text);
    return time >= 0 && time < Date.UTC(9999, 0) ? new Date(time).toISOString() : null;
  },
  serialize: String,
});

/** Named as in the API, so that an export takes the page's own filter. */
export const auditParams = {
  q: parseAsText,
  actor: parseAsText,
  action: parseAsStringLiteral(AUDIT_ACTIONS),
  job: parseAsText,
  period: parseAsText,
  from: parseAsInstant,
  to: parseAsInstant,
  cursor: parseAsText,
};

export type AuditParams = inferParserType<typeof auditParams>;

export const loadAuditParams = createLoader(auditParams);

/** Those that say something. */
export function givenParams(params: Partial<AuditParams>): Record<string, string> {
  const trimmed = Object.entries(params).map(([name, value]) => [name, value?.trim() ?? ""] as const);
  return Object.fromEntries(trimmed.filter(([, value]) => value));
}
