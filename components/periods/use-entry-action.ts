import { useTranslations } from "next-intl";
import { resumeEnding, type AuditEntryView } from "@/lib/protocol/audit";

/** What an entry's actor did, in words. */
export function useEntryAction(): (entry: AuditEntryView) => string {
  const t = useTranslations("history");
  return (entry) => {
    const ending = resumeEnding(entry);
    return t(ending ? `resumeEnded.${ending}` : `action.${entry.action}`);
  };
}
