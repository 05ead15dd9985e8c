import { statSync } from "node:fs";

/** Root would leave a secret or a folder that the server cannot use, and that shows only at its next start. */
export function refuseRootIn(dataDir: string): void {
  const owner = statSync(dataDir, { throwIfNoEntry: false })?.uid ?? 0;
  if (process.getuid?.() === 0 && owner !== 0)
    throw new Error(`${dataDir} belongs to user ${owner}. Run this as that user, not as root.`);
}
