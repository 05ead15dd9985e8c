import { useTranslations } from "next-intl";
import type { AuditEntryView } from "@/lib/audit/views";

const ENDINGS = ["finished", "cancelled", "declined", "expired", "unknown"] as const;

/** What an entry's actor did. One action can stand for several things, which its detail tells apart. */
export function useEntryAction(): (entry: AuditEntryView) => string {
  const t = useTranslations("history");
  return ({ action, detail }) => {
    if (action === "order.ended") {
      const ending = ENDINGS.find((code) => code === (detail.cause === "declined" ? "declined" : detail.status));
      if (ending) return t(`resumeEnded.${ending}`);
    }
    if (action === "stop.taken" && typeof detail.from === "string") return t("tookOver", { name: detail.from });
    return t(`action.${action}`);
  };
}
