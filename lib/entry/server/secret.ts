import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// The secret signs session cookies and seals stored settings.

/** RESUMEGATE_SECRET, else the data folder's, else null. */
export function readSecret(dataDir: string): string | null {
  const file = join(dataDir, "secret");
  return process.env.RESUMEGATE_SECRET || (existsSync(file) ? readFileSync(file, "utf8").trim() : null);
}

/** Written aside first, so that a crash cannot leave an empty secret behind. Of two made at once, the first stays. */
export function makeSecret(dataDir: string): string {
  const file = join(dataDir, "secret");
  const draft = `${file}.${randomUUID()}`;
  writeFileSync(draft, randomBytes(32).toString("hex"), { mode: 0o600, flush: true });
  try {
    linkSync(draft, file);
  } catch {
    // Some file systems have no links.
    if (!existsSync(file)) renameSync(draft, file);
  }
  rmSync(draft, { force: true });
  return readFileSync(file, "utf8").trim();
}
