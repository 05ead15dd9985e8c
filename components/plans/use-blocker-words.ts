import { useTranslations } from "next-intl";
import { useConnectors } from "@/components/shell/connectors";
import type { JobView } from "@/lib/protocol/jobs";
import type { Blocker } from "@/lib/rules/decision/types";

/** Some blockers name the system that the job runs in. */
export function useBlockerWords(): (code: Blocker["code"], job: JobView | undefined) => string {
  const t = useTranslations();
  const connectorOf = useConnectors();
  return (code, job) =>
    t(`gate.blocker.${code}`, { system: connectorOf(job?.source?.way)?.title ?? t("plans.steps.itsSystem") });
}
