// The alert figures alone: npx tsx bench/alerts.ts
import { rmSync } from "node:fs";
import { measureAlerts } from "./alert-figures";
import { describeMachine, makeScratch } from "./sheet";

const scratch = makeScratch();
try {
  console.log(describeMachine());
  await measureAlerts(scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
