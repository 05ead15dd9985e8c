import { Download, ListPlus, ListX } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { useHasRole } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { withQuery } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import type { ItemView, StageItemsView } from "@/lib/protocol/items";
import { STANDINGS, isOpen, type Standing } from "@/lib/rules/decision/items";
import { isStopped } from "@/lib/rules/decision/types";
import { ItemFilters, ItemRows, useSelection } from "./item-rows";
import { ITEM_LIST_ID } from "./items-summary";
import { LeaveOutDialog } from "./leave-out";
import { batchViews, showsProgress } from "./stage-items";
import { useItemPage, useVerb, type ItemChoice } from "./use-items";

const PAGE_SIZE = 10;

const LOOKS = {
  done: { tone: "tone-blue" },
  in_doubt: { tone: "tone-amber" },
  refused: { tone: "tone-red" },
  not_tried: { tone: "tone-gray", hollow: true },
  vanished: { tone: "tone-amber", hollow: true },
  left_out: { tone: "tone-gray" },
} as const;

function countsByState({
  done,
  inDoubt,
  refused,
  notTried,
  vanished,
  leftOut,
}: StageItemsView): Record<Standing, number> {
  return { done, in_doubt: inDoubt, refused, not_tried: notTried - vanished, vanished, left_out: leftOut };
}

interface ActionsProps {
  items: StageItemsView;
  selected: ItemView[];
  /** Set while the list shows all the items of one state. */
  group: Standing | undefined;
}

/** They act on the selection, or with none, on the whole state that the list shows. */
function Actions({ items, selected, group }: ActionsProps): ReactNode {
  const t = useTranslations("batch");
  function choiceOf(allows: (state: Standing) => boolean): ItemChoice | null {
    const ids = selected.filter(({ state }) => allows(state)).map(({ id }) => id);
    if (selected.length > 0) return ids.length > 0 ? { ids } : null;
    const count = group && allows(group) ? countsByState(items)[group] : 0;
    return group && count > 0 ? { group, count } : null;
  }
  const actions = [
    ["leave_out", ListX, choiceOf(isOpen)],
    ["put_back", ListPlus, choiceOf((state) => state === "left_out")],
  ] as const;

  if (actions.every(([, , choice]) => !choice)) return <p className="text-xs text-muted">{t("list.howToLeaveOut")}</p>;
  return (
    <div className="flex flex-wrap gap-2">
      {actions.map(([ruling, icon, choice]) => {
        if (!choice) return null;
        const words =
          "ids" in choice
            ? t(`${ruling}.selected`, { count: choice.ids.length })
            : t(`${ruling}.all`, { count: choice.count });
        const trigger = <Button icon={icon}>{words}</Button>;
        return <LeaveOutDialog key={ruling} stage={items.stage} {...{ ruling, choice, trigger }} />;
      })}
    </div>
  );
}

function StageList({ items, named }: { items: StageItemsView; named: boolean }): ReactNode {
  const t = useTranslations("batch");
  const { decision } = useDecisionPage();
  const { job, period } = decision;
  const { stage } = items;
  const verb = useVerb()(stage);
  const stageName = useStageName();
  const [text, setText] = useState("");
  const [shown, setShown] = useState<Standing | "all">("all");
  const filter = { stage, state: shown === "all" ? undefined : shown, q: text.trim() };
  const page = useItemPage(filter, PAGE_SIZE);
  const selection = useSelection(page.items);
  const stopped = isStopped(decision.state);

  const isReserved = (state: Standing): boolean => state === "in_doubt" && showsProgress(decision);
  const stateName = (state: Standing): string =>
    t(`state.${state === "done" ? verb : isReserved(state) ? "under_way" : state}`);
  const counts = countsByState(items);
  const choices = STANDINGS.filter((state) => counts[state] > 0 || state === shown).map((state): [Standing, string] => [
    state,
    t("choice", { name: stateName(state), count: counts[state] }),
  ]);
  const title = named ? t("list.titleOf", { stage: stageName(stage) }) : t("list.title");
  const download = (
    <a
      download
      href={withQuery("/api/v1/items/export", { job, period, ...filter })}
      className={buttonClass({ size: "small" })}
    >
      <Download className="size-3.5" />
      {t(filter.state || filter.q ? "list.exportMatches" : "list.export")}
    </a>
  );
  return (
    <Card title={title} aside={download}>
      <div className="space-y-2.5">
        <ItemFilters
          text={text}
          onText={setText}
          choice={shown}
          choices={[["all", t("choice", { name: t("all"), count: items.total })], ...choices]}
          onChoice={setShown}
        />
        <ItemRows page={page} label={title} selection={stopped ? selection : undefined}>
          {({ state }) => (
            <span className="py-0.5">
              <Badge {...LOOKS[isReserved(state) ? "not_tried" : state]}>{stateName(state)}</Badge>
            </span>
          )}
        </ItemRows>
        {stopped && <Actions items={items} selected={selection.items} group={filter.q ? undefined : filter.state} />}
      </div>
    </Card>
  );
}

/** Every item of the period. IDs are often e-mail addresses, so a viewer has only the counts above. */
export function ItemList(): ReactNode {
  const batches = batchViews(useDecisionPage().decision);
  if (!useHasRole("responder") || batches.length === 0) return null;
  return (
    <div id={ITEM_LIST_ID} className="flex min-w-0 scroll-mt-16 flex-col gap-4">
      {batches.map((items) => (
        <StageList key={items.stage} items={items} named={batches.length > 1} />
      ))}
    </div>
  );
}
