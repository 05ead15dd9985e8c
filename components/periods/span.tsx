import { Layers } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { SpanView } from "@/lib/protocol/spans";

/** Goes under the name of a row that stands for several periods, which is the name of the last. */
export function SpanLine({ span }: { span: SpanView | undefined }): ReactNode {
  const t = useTranslations("outage.span");
  if (!span) return null;
  return (
    <span data-span className="mt-0.5 flex flex-wrap items-center gap-x-1.5 gap-y-0.5 text-xs text-muted">
      <Badge icon={Layers}>{t("badge", { count: span.count })}</Badge>
      <span className="whitespace-nowrap">{t("from", { from: span.from })}</span>
    </span>
  );
}
