import { accessError } from "@/lib/i18n/en/access-errors";
import { read } from "@/lib/platform/database/database";

export const ACCESS_LOCKED = accessError("locked").text;
export const HOW_TO_REVIEW =
  'Run "resumegate invite EMAIL" on the server\'s host for an admin, open the link, and go to Settings.';

export const LOCKED_PEOPLE = { lockedAt: { not: null }, removedAt: null };
export const LOCKED_TOKENS = { lockedAt: { not: null }, revokedAt: null };

export async function awaitsReview(): Promise<boolean> {
  return (await read().user.count({ where: LOCKED_PEOPLE })) + (await read().token.count({ where: LOCKED_TOKENS })) > 0;
}
