import { useTranslations } from "next-intl";
import type { KindHealth } from "@/lib/protocol/health";

/** Names the kinds of part that have this status: "Channel, Agent". Empty where none has. */
export function useKindList(health: KindHealth[], status: KindHealth["status"]): string {
  const t = useTranslations();
  return health
    .filter((part) => part.status === status)
    .map(({ kind }) => t(`health.kind.${kind}`))
    .join(t("common.listSeparator"));
}
