import type { Job } from "@/lib/core/jobs/job";
import type { Notice } from "@/lib/features/outbox/routing";
import { translator } from "@/lib/i18n/translator";
import type { Alert, Period as PeriodRecord } from "@/lib/platform/database/driver";
import type { Endings } from "@/lib/protocol/alerts";
import { decisionPath } from "@/lib/protocol/links";
import { REASONS, type Reason } from "@/lib/rules/decision/types";
import { aboutPeriod, itemLines } from "./notice-items";

const A_RUN_DID_IT: Reason[] = ["verified", "reported", "nothing_to_do", "superseded"];
const A_PERSON_DID_IT: Reason[] = ["done", "by_hand"];

/** The least happy ending names the whole: one skip among ten successes is no recovery. */
function outcomeOf(reasons: Reason[]): "recovered" | "closed" | "skipped" | "withdrawn" {
  if (reasons.includes("skipped")) return "skipped";
  if (reasons.some((reason) => ![...A_RUN_DID_IT, ...A_PERSON_DID_IT].includes(reason))) return "withdrawn";
  return reasons.some((reason) => A_PERSON_DID_IT.includes(reason)) ? "closed" : "recovered";
}

/** `last` is the period that the alert last told of. */
export function recoveryNotice(alert: Alert, job: Job, last: PeriodRecord): Notice {
  const endings = JSON.parse(alert.endings ?? "{}") as Endings;
  const reasons = REASONS.filter((reason) => endings[reason]);
  const several = Object.values(endings).reduce((sum, count) => sum + count, 0) > 1;
  return {
    key: alert.id,
    event: "recovered",
    audience: "on_call",
    urgent: job.definition.urgent,
    about: aboutPeriod(job.name, last),
    tags: job.definition.tags,
    words(locale) {
      const t = translator(locale);
      const counted = (reason: Reason): string =>
        t("alerts.message.ending", { ending: t(`states.reason.${reason}`), count: endings[reason] ?? 0 });
      return {
        title: t(`alerts.message.title.${outcomeOf(reasons)}`, { job: job.name }),
        lines: several
          ? reasons.map(counted)
          : [
              t(`states.sentence.${last.reason as Reason}`, { stage: "" }),
              ...itemLines(t, last),
              t("alerts.message.endedPeriod", { period: last.name }),
            ],
        link: { path: decisionPath(job.name, last.name), label: t("alerts.message.link") },
      };
    },
  };
}
