import { keyedDigest } from "@/lib/platform/access/sealing";
import { write } from "@/lib/platform/database/database";
import { insertMissingRows } from "@/lib/platform/database/sql";

/** The row that stands for the secret now in use. The secret cannot be worked out from it. */
export const secretRow = (): { id: number; fingerprint: string } => ({
  id: 1,
  fingerprint: keyedDigest("shared secret"),
});

/** The first server's secret becomes the database's. With another, sessions and sealed settings would work only by turns. */
export async function requireSharedSecret(): Promise<void> {
  const row = secretRow();
  const matches = await write(async (tx) => {
    await insertMissingRows(tx, "SharedSecret", [row]);
    return tx.sharedSecret.count({ where: row });
  });
  if (matches) return;
  throw new Error(
    "This server's secret is not the one that its database is used with. Set RESUMEGATE_SECRET to the first server's: " +
      'its RESUMEGATE_SECRET, or else the file "secret" in its data folder. ' +
      'If that is lost, stop every server and run "resumegate adopt-secret".',
  );
}

export async function adoptSecret(): Promise<void> {
  const row = secretRow();
  await write((tx) => tx.sharedSecret.upsert({ where: { id: row.id }, create: row, update: row }));
}
