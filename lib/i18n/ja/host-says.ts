import type { hostSays as english } from "../en/host-says";
import { airflow } from "./airflow";
import { drillResults } from "./drill-results";
import { github } from "./github";
import { hostFindings } from "./host-findings";
import { kubernetes } from "./kubernetes";
import { outcomeDoubts } from "./outcome-doubts";
import { runReports } from "./run-reports";
import { serverNotes } from "./server-notes";
import { sheetReports } from "./sheet-reports";
import { sourceReports } from "./source-reports";
import type { Translation } from "./translation";

export const hostSays: Translation<typeof english> = {
  joined: "{first}{separator}{rest}",
  drill: drillResults,
  finding: hostFindings,
  outcome: outcomeDoubts,
  run: runReports,
  server: serverNotes,
  sheet: sheetReports,
  source: sourceReports,
  airflow,
  github,
  kubernetes,
};
