import { readConfig } from "@/lib/entry/server/config";
import { restoreBackup } from "@/lib/features/backup/restore-backup";
import { takeBackup } from "@/lib/features/backup/take-backup";
import { ACCESS_LOCKED, HOW_TO_REVIEW } from "@/lib/platform/access/locked-access";

export async function backup(target: string | undefined): Promise<void> {
  const { file, rows } = await takeBackup(readConfig(), target);
  console.log(`Saved ${rows} rows to ${file}`);
}

export async function restore(file: string, flags: { replace?: boolean }): Promise<void> {
  const { takenAt, rows, replaced, lockedOut, heldNotepads } = await restoreBackup(readConfig(), file, flags);
  if (replaced) console.log(`What was here before is saved in ${replaced}`);
  console.log(`Restored ${rows} rows, as they were at ${takenAt}. What happened since is forgotten.`);
  console.log("When the server starts, open periods and the slots since then turn unknown. No order is sent again.");
  if (heldNotepads > 0)
    console.log(`Jobs with a notepad (${heldNotepads}) do not start until a person has confirmed its values.`);
  if (!lockedOut) return;
  console.log(`\n${ACCESS_LOCKED} ${HOW_TO_REVIEW}`);
  if (lockedOut.length > 0) console.log(`The admins in the backup are: ${lockedOut.join(", ")}`);
}
