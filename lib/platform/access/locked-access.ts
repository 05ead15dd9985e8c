import { accessError } from "@/lib/i18n/en/access-errors";
import { query } from "@/lib/platform/database/sql";

export const ACCESS_LOCKED = accessError("locked").text;
export const HOW_TO_REVIEW =
  'Run "resumegate invite EMAIL" on the server\'s host for an admin, open the link, and go to Settings.';

export const LOCKED_PEOPLE = { lockedAt: { not: null }, removedAt: null };
export const LOCKED_TOKENS = { lockedAt: { not: null }, revokedAt: null };

/** Every page asks. */
export async function awaitsReview(): Promise<boolean> {
  const locked = await query(
    `SELECT "id" FROM "User" WHERE "lockedAt" IS NOT NULL AND "removedAt" IS NULL
     UNION ALL SELECT "id" FROM "Token" WHERE "lockedAt" IS NOT NULL AND "revokedAt" IS NULL LIMIT 1`,
  );
  return locked.length > 0;
}
