import { useTranslations } from "next-intl";
import { useEntryDetails } from "@/components/periods/use-entry-details";
import { useStageName } from "@/components/periods/use-stage-name";
import { ROLES } from "@/lib/platform/access/actor";
import type { AuditEntryView } from "@/lib/protocol/audit";
import { FIXED_ITEMS } from "@/lib/rules/decision/types";

/** As in a period's history, but with no job at hand, and for entries about people, tokens and channels too. */
export function useAuditDetails(): (entry: AuditEntryView) => string {
  const t = useTranslations();
  const stageName = useStageName();
  const details = useEntryDetails((item) => {
    const fixed = FIXED_ITEMS.find((kind) => kind === item);
    if (fixed) return t(`checklist.item.${fixed}.question`, { period: t("checklist.thisPeriod") });
    return item.startsWith("done:") ? t("audit.stageDone", { stage: stageName(item.slice("done:".length)) }) : item;
  });
  const roleName = (value: unknown): string | undefined => {
    const role = ROLES.find((known) => known === value);
    return role && t(`common.role.${role}`);
  };

  return ({ action, detail }) => {
    if (action === "audit.exported") return String(detail.format).toUpperCase();
    const more = action.startsWith("user.")
      ? [detail.role, detail.from, detail.to].map(roleName).filter(Boolean).join(" → ")
      : details(detail);
    // A channel's name is among the details already.
    const name = "channelId" in detail ? null : detail.name;
    return [name, detail.email, more].filter((part) => part && typeof part === "string").join(" · ");
  };
}
