import { useTranslations } from "next-intl";
import { createContext, use, useMemo, type ReactNode } from "react";
import { useUnseenChanges } from "@/components/ui/unseen-changes";
import { keyText } from "@/lib/base/collections";
import type { PlanPreview, PreviewStep } from "@/lib/protocol/plans";

const MOST_LISTED = 5;

/** What a person read of a preview. */
interface Seen {
  revision: string;
  steps: Pick<PreviewStep, "job" | "period" | "action" | "why">[];
  items: string[];
}

function seenOf({ revision, steps, checklist }: PlanPreview): Seen {
  return {
    revision,
    steps: steps.map(({ job, period, action, why }) => ({ job, period, action, why })),
    items: checklist.map(({ item }) => item),
  };
}

const Present = createContext<Seen | null>(null);

function PreviewChanges({ since }: { since: string }): ReactNode {
  const t = useTranslations("plans");
  const now = use(Present);
  if (!now) return null;
  const before = JSON.parse(since) as Seen;
  const earlierWhy = new Map(before.steps.map((step) => [keyText(step), step.why]));
  const kept = new Set(now.steps.map(keyText));
  const lines = [
    ...now.steps
      .filter((step) => earlierWhy.get(keyText(step)) !== step.why)
      .map((step) => t("changes.step", { ...step, action: t(`action.${step.action}`), why: t(`why.${step.why}`) })),
    ...before.steps.filter((step) => !kept.has(keyText(step))).map((step) => t("changes.gone", step)),
  ];
  const otherQuestions = before.items.join() !== now.items.join();
  return (
    <>
      {lines.slice(0, MOST_LISTED).map((line) => (
        <p key={line} className="wrap-anywhere">
          {line}
        </p>
      ))}
      {lines.length > MOST_LISTED && <p>{t("changes.more", { count: lines.length - MOST_LISTED })}</p>}
      {otherQuestions && <p>{t("changes.questions")}</p>}
      {lines.length === 0 && !otherQuestions && <p>{t("changes.facts")}</p>}
      {now.items.length > 0 && <p>{t("changes.again")}</p>}
    </>
  );
}

/** Says how a preview has changed since the person last read it. It starts afresh after a null. */
export function usePreviewChanges(preview: PlanPreview | null): ReturnType<typeof useUnseenChanges> {
  const seen = useMemo(() => preview && seenOf(preview), [preview]);
  const facts = useMemo(() => seen && { mark: JSON.stringify(seen), Changes: PreviewChanges }, [seen]);
  const { unread, notice } = useUnseenChanges(facts);
  return { unread, notice: notice && <Present value={seen}>{notice}</Present> };
}
