import { restoreBackup } from "@/lib/backup/restore-backup";
import { takeBackup } from "@/lib/backup/take-backup";
import { readConfig } from "@/lib/server/config";

export async function backup(target: string | undefined): Promise<void> {
  const { file, rows } = await takeBackup(readConfig(), target);
  console.log(`Saved ${rows} rows to ${file}`);
}

export async function restore(file: string, flags: { replace?: boolean }): Promise<void> {
  const { takenAt, rows, replaced } = await restoreBackup(readConfig(), file, flags);
  if (replaced) console.log(`What was here before is saved in ${replaced}`);
  console.log(`Restored ${rows} rows, as they were at ${takenAt}. What happened since is forgotten.`);
  console.log("When the server starts, open periods and the slots since then turn unknown. No order is sent again.");
}
