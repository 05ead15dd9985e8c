import { statements, type Phrase, type Statement } from "@/lib/base/statement";
import { hostFindings } from "@/lib/i18n/en/host-findings";
import { runReports } from "@/lib/i18n/en/run-reports";

const [runSays, findingSays] = [statements("hostSays.run", runReports), statements("hostSays.finding", hostFindings)];

/**
 * An item keeps its finding as text alone, because a period may have a million. This finds the runner's own sentence at
 * the end of that text again, so that it can be translated.
 */
export function itemDetailPhrase(detail: string): Phrase {
  const [, value = ""] = /(\w+)(?: s)?\.\)?$/.exec(detail) ?? [];
  const endings: Statement[] = [
    runSays("exited", { code: value }),
    runSays("killed", { signal: value }),
    runSays("timedOut", { seconds: value }),
  ];
  for (const ours of endings.map((did) => findingSays("command", { did }))) {
    if (detail === ours.text) return ours;
    const whole = runSays("withJobsWords", { job: detail.slice(0, -` (${ours.text})`.length), ours });
    if (detail === whole.text) return whole;
  }
  return detail;
}
