import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { decision as english } from "@/lib/i18n/en/decision";
import type { RefusalCause as Cause } from "@/lib/decision/report";
import { decisionPath } from "@/lib/links";
import { useDecisionPage } from "./decision-context";

const SENTENCES: Record<Cause, string> = english.refused.cause;

/** A record keeps the server's English sentence and no code, so the sentence is read back to word it in any language. */
function readRefusal(reason: string): { cause: Cause; period: string } | undefined {
  for (const [cause, sentence] of Object.entries(SENTENCES) as [Cause, string][]) {
    const [before = "", after = ""] = sentence.split("<period></period>");
    if (reason.startsWith(before) && reason.endsWith(after))
      return { cause, period: reason.slice(before.length, -after.length) };
  }
}

/** Why a start did no work, with a link where another period held it up. */
export function RefusalCause({ reason }: { reason: string | null }): ReactNode {
  const t = useTranslations("decision.refused");
  const { job, period } = useDecisionPage().decision;
  const refusal = readRefusal(reason ?? "");
  if (!refusal) return reason ?? t("noCause");
  return t.rich(`cause.${refusal.cause}`, {
    period: () =>
      refusal.period === period ? (
        period
      ) : (
        <Link href={decisionPath(job, refusal.period)} className="link">
          {refusal.period}
        </Link>
      ),
  });
}
