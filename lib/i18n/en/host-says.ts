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

/** What the product itself says about a run. Each part has its own file, so that a bundle takes only what it says. */
export const hostSays = {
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
} as const;
