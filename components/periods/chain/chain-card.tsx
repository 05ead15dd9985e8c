import { useTranslations } from "next-intl";
import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import type { Chain } from "@/lib/protocol/chains";

// Most jobs are in no chain, and their pages need not load the layout library.
const ChainDrawing = dynamic(() => import("./chain-drawing").then((module) => module.ChainDrawing));

export function ChainCard({ chain }: { chain: Chain }): ReactNode {
  const t = useTranslations("chains.graph");
  const { period } = chain;
  const aside = period !== null && (
    <span className="min-w-0 text-xs text-muted wrap-anywhere">{t("forPeriod", { period })}</span>
  );
  return (
    <Card flush title={t("title")} aside={aside} className="overflow-hidden">
      <ChainDrawing chain={chain} />
    </Card>
  );
}
