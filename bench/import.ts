// The import figures alone: npx tsx bench/import.ts
import { rmSync } from "node:fs";
import { measureImport } from "./import-figures";
import { describeMachine, makeScratch } from "./sheet";

const scratch = makeScratch();
try {
  console.log(describeMachine());
  await measureImport(scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
