import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { ITEM_FILLS, ItemsBar } from "@/components/periods/items-bar";
import { useStageName } from "@/components/periods/stages";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import type { StageItemsView } from "@/lib/protocol/items";
import { skipsDone } from "@/lib/rules/decision/judge-items";
import { isStopped } from "@/lib/rules/decision/types";
import { LeaveOutDialog } from "./leave-out";
import { batchViews, showsProgress } from "./stage-items";
import { useCountWords, useVerb } from "./use-items";

export const ITEM_LIST_ID = "items";

const LEGEND = [
  ["done", "done"],
  ["inDoubt", "in_doubt"],
  ["refused", "refused"],
  ["leftOut", "left_out"],
  ["notTried", "not_tried"],
] as const;

function Headline({ stage, children }: { stage: string; children: string }): ReactNode {
  const t = useTranslations("batch");
  const name = useStageName()(stage);
  const { stages } = useDecisionPage().job;
  return (
    <div className="flex flex-wrap items-baseline justify-between gap-x-4">
      <p className="text-lg font-semibold break-keep tabular-nums sm:text-xl">{children}</p>
      {stages.length > 1 && <p className="min-w-0 text-sm text-muted">{t("ofStage", { stage: name })}</p>}
    </div>
  );
}

/** Only a list is known whole in advance, so only a list has a bar. */
function Progress({ items }: { items: StageItemsView }): ReactNode {
  const t = useTranslations("batch");
  const { stage, source, done, total, leftOut } = items;
  const counts = { ...items, total: Math.max(1, total - leftOut) };
  const words = t(source === "list" ? "progress" : "progressSoFar", {
    done,
    total: total - leftOut,
    verb: useVerb()(stage),
  });
  return (
    <div className="space-y-2">
      <Headline stage={stage}>{words}</Headline>
      {source === "list" && <ItemsBar running counts={counts} label={words} className="h-3 w-full" />}
    </div>
  );
}

/** For the resume dialog, which covers the summary. */
export function ItemsOverview(): ReactNode {
  const { decision } = useDecisionPage();
  const countWords = useCountWords();
  return batchViews(decision).map((items) =>
    showsProgress(decision) ? (
      <Progress key={items.stage} items={items} />
    ) : (
      <Headline key={items.stage} stage={items.stage}>
        {countWords(items)}
      </Headline>
    ),
  );
}

function Refused({ items: { stage, refused: count } }: { items: StageItemsView }): ReactNode {
  const t = useTranslations("batch.refused");
  const trigger = <Button size="small">{t("leaveOut", { count })}</Button>;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5 border-t border-line pt-2.5 text-sm">
      <p className="min-w-0 flex-1 basis-60 text-muted">{t("triedAgain", { count })}</p>
      {useHasRole("responder") && (
        <LeaveOutDialog {...{ stage, trigger }} ruling="leave_out" choice={{ group: "refused", count }} />
      )}
    </div>
  );
}

function Counts({ items }: { items: StageItemsView }): ReactNode {
  const t = useTranslations("batch");
  const { state } = useDecisionPage().decision;
  const words = useCountWords()(items);
  const verb = useVerb()(items.stage);
  const seesIds = useHasRole("responder");
  const stopped = isStopped(state);
  return (
    <div className="space-y-2">
      <Headline stage={items.stage}>{words}</Headline>
      <ItemsBar counts={items} running={false} label={words} className="h-3 w-full" />
      <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-xs text-muted">
        {LEGEND.filter(([part]) => items[part] > 0).map(([part, standing]) => (
          <span key={part} aria-hidden className="flex items-center gap-1.5">
            <span className={clsx("size-2.5 rounded-xs", ITEM_FILLS[part])} />
            {t(`state.${standing === "done" ? verb : standing}`)}
          </span>
        ))}
        {seesIds && (
          <a href={`#${ITEM_LIST_ID}`} className="link ml-auto py-0.5 text-sm">
            {t("seeAll", { count: items.total })}
          </a>
        )}
      </div>
      {stopped && items.source === "once" && <p className="text-sm text-muted">{t("totalUnknown")}</p>}
      {stopped && items.refused > 0 && skipsDone(items) && <Refused items={items} />}
    </div>
  );
}

/** The first thing on a batch's page: how far it got. */
export function ItemsSummary(): ReactNode {
  const t = useTranslations("batch");
  const { decision } = useDecisionPage();
  const batches = batchViews(decision);
  if (batches.length === 0) return null;
  return (
    <section aria-label={t("summary")} className={clsx(PANEL, "space-y-4 px-4 py-3")}>
      {showsProgress(decision) ? <ItemsOverview /> : batches.map((items) => <Counts key={items.stage} items={items} />)}
    </section>
  );
}
