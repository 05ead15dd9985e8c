// The wrapping figures alone: npx tsx bench/wrap.ts
import { rmSync } from "node:fs";
import { describeMachine, makeScratch } from "./sheet";
import { measureWrapping } from "./wrap-figures";

const scratch = makeScratch();
try {
  console.log(describeMachine());
  await measureWrapping(scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
