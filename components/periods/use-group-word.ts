import { useTranslations } from "next-intl";
import type { StoppedState } from "@/lib/rules/decision/types";

/** Names the count of a state, which also holds the stops that have a name of their own. */
export function useGroupWord(): (state: StoppedState, anyFailed: boolean) => string {
  const t = useTranslations();
  return (state, anyFailed) => {
    if (state === "unknown") return t("states.unknownGroup");
    return t(anyFailed && state === "stopped_at_input" ? "triage.failedOrAtInput" : `states.state.${state}`);
  };
}
