import { clsx } from "clsx";
import { Check, ChevronLeft, ChevronRight, CircleHelp, LoaderCircle, Minus, TriangleAlert } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { useCurrentUser } from "@/components/shell/current-user";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Options } from "@/components/ui/fields";
import { Reference } from "@/components/ui/linked-text";
import { FailureNotice } from "@/components/ui/notice";
import { Byline } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { itemDetailPhrase } from "@/lib/protocol/item-detail";
import type { ItemView } from "@/lib/protocol/items";
import type { ItemPage } from "./use-items";

const FINDING_LOOKS = {
  found: { tone: "tone-blue", icon: Check },
  absent: { tone: "tone-gray", icon: Minus },
  cannot_tell: { tone: "tone-amber", icon: CircleHelp },
} as const;

/** What is known of one item besides its state: what a check found, its link, and who answered for it. */
export function ItemDetails({ item: { finding, ref, given, answer } }: { item: ItemView }): ReactNode {
  const t = useTranslations();
  const say = useStatement();
  return (
    <div className="mt-1 flex flex-wrap items-center gap-x-2 gap-y-1 text-xs wrap-anywhere text-muted empty:hidden">
      {finding && <Badge {...FINDING_LOOKS[finding.result]}>{t(`probes.finding.check.${finding.result}`)}</Badge>}
      {finding?.contradicts && answer && (
        <Badge tone="tone-red" icon={TriangleAlert}>
          {t("probes.contradicted")}
        </Badge>
      )}
      {finding?.detail && <span className="min-w-0">{say(itemDetailPhrase(finding.detail))}</span>}
      {ref && <Reference text={ref} />}
      {given && (
        <span className="min-w-0">
          <span className={clsx("mr-1.5 font-medium", answer ? "text-ink" : "line-through")}>
            {t(`checklist.answer.${given.answer}`)}
          </span>
          {!answer && <span className="mr-1.5">{t("checklist.void")}</span>}
          <Byline name={given.by.name} at={given.at} />
        </span>
      )}
    </div>
  );
}

const MOST_NAMED = 20;

interface IdListProps {
  ids: string[];
  shown?: number;
  /** Where `ids` are only the first of them. */
  total?: number;
}

/** The first few of some IDs, one to a line. */
export function IdList({ ids, shown = MOST_NAMED, total = ids.length }: IdListProps): ReactNode {
  const t = useTranslations("batch");
  const named = ids.slice(0, shown);
  return (
    <ul className="font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">
      {named.map((id) => (
        <li key={id} className="line-clamp-4">
          <bdi>{id}</bdi>
        </li>
      ))}
      {total > named.length && (
        <li className="font-sans text-muted">{t("andMore", { count: total - named.length })}</li>
      )}
    </ul>
  );
}

export interface Selection {
  items: ItemView[];
  set: (items: ItemView[]) => void;
}

/** Only what is in view counts as selected, so an action never reaches an item that the person cannot see. */
export function useSelection(inView: ItemView[] = []): Selection {
  const [ids, setIds] = useState<string[]>([]);
  return {
    items: inView.filter(({ id }) => ids.includes(id)),
    set: (items) => setIds(items.map(({ id }) => id)),
  };
}

function ItemPager({ page: { number, loading, previous, next } }: { page: ItemPage }): ReactNode {
  const t = useTranslations();
  return (
    <div className="ml-auto flex items-center gap-1.5 text-xs text-muted">
      <span className="tabular-nums">{t("batch.page", { number })}</span>
      <Button size="small" aria-label={t("common.pager.previous")} disabled={!previous} onClick={() => previous?.()}>
        <ChevronLeft />
      </Button>
      <Button size="small" aria-label={t("common.pager.next")} disabled={!next && !loading} onClick={() => next?.()}>
        <ChevronRight />
      </Button>
    </div>
  );
}

/** Stands in for items that are not there yet, or could not be read. */
export function ItemsPending({ page: { failure } }: { page: ItemPage }): ReactNode {
  const t = useTranslations();
  if (failure) return <FailureNotice failure={failure} title={t("batch.readFailed")} />;
  return (
    <p role="status" className="flex items-center gap-2 py-0.5 text-sm text-muted">
      <LoaderCircle className="animate-spin" />
      {t("common.loading")}
    </p>
  );
}

const CHECKBOX = "mt-0.5 size-4 shrink-0 accent-action";

interface Props {
  page: ItemPage;
  label: string;
  /** Without it, the rows have no checkboxes. */
  selection?: Selection;
  /** The rows have answer buttons. A byline for one's own answer would then move the next row from under the pointer. */
  showsAnswers?: boolean;
  /** What stands at the end of an item's row. */
  children: (item: ItemView) => ReactNode;
}

export function ItemRows({ page, label, selection, showsAnswers, children }: Props): ReactNode {
  const t = useTranslations("batch");
  const user = useCurrentUser();
  const { items, loading } = page;
  if (!items) return <ItemsPending page={page} />;
  const selected = selection?.items ?? [];
  const paged = page.previous || page.next || (loading && items.length > 0);
  const selectable = selection && items.length > 0;
  const isOwn = ({ answer, given }: ItemView): boolean => !!answer && given?.by.id === user.id;
  const toggle = (item: ItemView): void =>
    selection?.set(selected.includes(item) ? selected.filter((each) => each !== item) : [...selected, item]);

  return (
    <div aria-busy={loading} className="divide-y divide-line overflow-hidden rounded-lg border border-line text-sm">
      {(selectable || paged) && (
        <div className="flex min-h-9 flex-wrap items-center gap-x-3 bg-canvas px-3 py-1">
          {selectable && (
            <label className="flex gap-2.5 py-1 text-muted">
              <input
                type="checkbox"
                className={CHECKBOX}
                checked={selected.length === items.length}
                onChange={(event) => selection.set(event.target.checked ? items : [])}
              />
              {t("selectShown", { count: items.length })}
            </label>
          )}
          {paged && <ItemPager page={page} />}
        </div>
      )}
      {items.length === 0 ? (
        <p role="status" className="px-3 py-4 text-center text-muted">
          {t("noMatch")}
        </p>
      ) : (
        <ul aria-label={label} className="divide-y divide-line">
          {items.map((item) => (
            <li key={item.id} className="flex flex-wrap items-start gap-x-3 gap-y-1.5 px-3 py-1.5">
              <div className="min-w-0 flex-1 basis-44 py-0.5">
                <label className="flex gap-2.5 py-0.5">
                  {selection && (
                    <input
                      type="checkbox"
                      className={CHECKBOX}
                      checked={selected.includes(item)}
                      onChange={() => toggle(item)}
                    />
                  )}
                  <bdi className="min-w-0 font-mono text-xs/5 wrap-anywhere whitespace-pre-wrap">{item.id}</bdi>
                </label>
                <div className={clsx(selection && "pl-6.5")}>
                  <ItemDetails item={showsAnswers && isOwn(item) ? { ...item, given: null } : item} />
                </div>
              </div>
              {children(item)}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

interface FiltersProps<Choice extends string> {
  text: string;
  onText: (text: string) => void;
  choice: Choice;
  choices: (readonly [Choice, string])[];
  onChoice: (choice: Choice) => void;
}

export function ItemFilters<Choice extends string>(props: FiltersProps<Choice>): ReactNode {
  const { text, onText, choice, choices, onChoice } = props;
  const t = useTranslations("batch");
  return (
    <div className="flex flex-wrap gap-2">
      <input
        type="search"
        aria-label={t("search")}
        placeholder={t("search")}
        maxLength={200}
        value={text}
        onChange={(event) => onText(event.target.value)}
        className="control min-w-0 flex-2 basis-40"
      />
      <select
        aria-label={t("show")}
        value={choice}
        onChange={(event) => onChoice(event.target.value as Choice)}
        className="control min-w-0 flex-1 basis-40"
      >
        <Options options={choices} />
      </select>
    </div>
  );
}
