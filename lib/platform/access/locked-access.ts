import { read } from "@/lib/platform/database/database";

export const ACCESS_LOCKED =
  "The database was restored from a backup, so people and tokens are locked until an admin has reviewed them.";
export const HOW_TO_REVIEW =
  'Run "resumegate invite EMAIL" on the server\'s host for an admin, open the link, and go to Settings.';

export const LOCKED_PEOPLE = { lockedAt: { not: null }, removedAt: null };
export const LOCKED_TOKENS = { lockedAt: { not: null }, revokedAt: null };

export async function awaitsReview(): Promise<boolean> {
  return (await read().user.count({ where: LOCKED_PEOPLE })) + (await read().token.count({ where: LOCKED_TOKENS })) > 0;
}
