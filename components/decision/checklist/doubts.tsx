import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { AcceptFindingsDialog, AnswerAllDialog } from "@/components/decision/items/answer-many";
import {
  IdList,
  ItemDetails,
  ItemFilters,
  ItemRows,
  ItemsPending,
  useSelection,
} from "@/components/decision/items/item-rows";
import { PasteDialog } from "@/components/decision/items/paste-dialog";
import { useItemPage, useRule, type ItemFilter } from "@/components/decision/items/use-items";
import { useDecisionPage } from "@/components/periods/decision-context";
import { NeedsRole, useCurrentUser, useHasRole } from "@/components/shell/current-user";
import { LinkedText } from "@/components/ui/linked-text";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-api";
import type { ItemView, StageItemsView } from "@/lib/protocol/items";
import { doubtsItem } from "@/lib/rules/decision/checklist";
import { ITEM_ANSWERS, type ItemAnswer } from "@/lib/rules/decision/items";
import { AnswerButtons } from "./answer-buttons";
import { AnswerForm } from "./answer-form";
import { Advice } from "./checklist-row";
import type { AnswerNotes } from "./use-answering";

const PAGE_SIZE = 10;

const FILTERS = {
  all: { state: "asked" },
  in_doubt: { state: "in_doubt" },
  with_finding: { state: "asked", withFinding: true },
} satisfies Record<string, Partial<ItemFilter>>;

type Shown = keyof typeof FILTERS;

/** Why more is in doubt than the item that a run was working on. */
function WiderDoubt({ items, inView }: { items: StageItemsView; inView: ItemView[] }): ReactNode {
  const t = useTranslations("batch.widerDoubt");
  const { reason } = useDecisionPage().decision;
  const isReserved = items.source === "list" && inView.some(({ onlyReserved }) => onlyReserved);
  if (!items.restInDoubt && !isReserved && !inView.some(({ isDoubtedAsNew }) => isDoubtedAsNew)) return null;
  const ofTheRest = reason === "restored" ? "restored" : "rest";
  const cause = items.restInDoubt ? ofTheRest : isReserved ? "reserved" : "newIds";
  return (
    <Notice role="status" tone="tone-amber" title={t(`${cause}.title`)}>
      <p>{t(`${cause}.body`)}</p>
      {(cause === "reserved" || cause === "rest") && (
        <p>{t.rich("flush", { code: (text) => <code className="font-mono text-xs">{text}</code> })}</p>
      )}
    </Notice>
  );
}

interface Props {
  items: StageItemsView;
  notes: AnswerNotes;
  /** Keeps the question open, whatever the answer turns out to change. */
  onPress: () => void;
  /** The last item that had no answer has been given one. */
  onAnswered: () => void;
}

function AnswerDoubts({ items, notes, onPress, onAnswered }: Props): ReactNode {
  const t = useTranslations("batch");
  const user = useCurrentUser();
  const { decision, job } = useDecisionPage();
  const { version } = decision;
  const { stage, asked, unanswered, cannotTell } = items;
  const question = doubtsItem(stage);
  const [text, setText] = useState("");
  const [shown, setShown] = useState<Shown>("all");
  const isLong = asked > PAGE_SIZE;
  const page = useItemPage({ stage, ...FILTERS[isLong ? shown : "all"], q: isLong ? text.trim() : "" }, PAGE_SIZE);
  const inView = page.items ?? [];
  const selection = useSelection(inView);
  const isSingle = asked === 1;
  const only = isSingle && inView.length === 1 ? inView[0] : undefined;

  const rule = useRule(stage);
  const { run, busy, failure } = useAction();
  // The last press, until it is stored. A colleague's answer may turn up before it or after it.
  const [pressed, setPressed] = useState<{ ids: string[]; answer: ItemAnswer; version: number; dropped?: true }>();
  const pending = pressed?.version === version ? pressed : undefined;
  const disputed = (ids: string[], mine: ItemAnswer): ItemView[] =>
    inView.filter(({ id, answer, given }) => ids.includes(id) && answer && answer !== mine && given?.by.id !== user.id);

  async function store(ids: string[], ruling: ItemAnswer, expect?: null): Promise<void> {
    const settles =
      unanswered > 0 && inView.filter(({ id, answer }) => ids.includes(id) && !answer).length >= unanswered;
    const note = notes.textOf(question)?.trim() || undefined;
    if (!(await run(() => rule({ ids, ruling, expect, note })))) return;
    setPressed(undefined);
    selection.set(selection.items.filter(({ id }) => !ids.includes(id)));
    notes.drop(question);
    if (settles || only) onAnswered();
  }

  function give(targets: ItemView[], answer: ItemAnswer): void {
    const ids = targets.map(({ id }) => id);
    setPressed({ ids, answer, version });
    onPress();
    if (disputed(ids, answer).length === 0) void store(ids, answer, null);
  }

  const theirs = pending && !pending.dropped ? disputed(pending.ids, pending.answer) : [];
  const given = theirs[0]?.given;
  const disagreement = pending &&
    given && {
      mine: pending.answer,
      theirs: { ...given, note: null },
      about: only ? undefined : <IdList ids={theirs.map(({ id }) => id)} />,
      onChange: () => store(pending.ids, pending.answer),
      onKeep() {
        const others = pending.ids.filter((id) => !theirs.some((item) => item.id === id));
        setPressed({ ...pending, dropped: true });
        if (others.length > 0) void store(others, pending.answer, null);
      },
    };

  // With the same facts, only a colleague's answer makes one out of date, and the disagreement says that better.
  const isExplained =
    failure?.code === "out_of_date" && pending?.ids.every((id) => inView.some((item) => item.id === id));
  const targets = only ? [only] : isSingle ? [] : selection.items;
  const choices = (Object.keys(FILTERS) as Shown[]).map((each) => [each, t(`doubts.filter.${each}`)] as const);
  return (
    <>
      <WiderDoubt items={items} inView={inView} />
      {isSingle && (
        <div className="rounded-lg bg-sunken px-3 py-2.5">
          {only ? (
            <>
              <bdi className="font-mono text-base font-medium wrap-anywhere whitespace-pre-wrap">{only.id}</bdi>
              <ItemDetails item={only} />
            </>
          ) : (
            <ItemsPending page={page} />
          )}
        </div>
      )}
      {/* Where an item has no link of its own, the description is what can say where to look. */}
      {job.description && !only?.ref && (
        <p className="text-sm text-muted">
          <LinkedText text={job.description} />
        </p>
      )}
      <Advice item={question} />
      {!isSingle && (
        <>
          <div className="flex flex-wrap gap-2">
            <PasteDialog stage={stage} />
            <AcceptFindingsDialog stage={stage} />
            <AnswerAllDialog stage={stage} inDoubt={unanswered + cannotTell} />
          </div>
          {isLong && <ItemFilters text={text} onText={setText} choice={shown} choices={choices} onChoice={setShown} />}
          <ItemRows page={page} label={t("doubts.list")} selection={selection} showsAnswers>
            {(item) => (
              <div role="group" aria-label={item.id} className="max-sm:w-full max-sm:pb-1 max-sm:pl-6.5">
                <AnswerButtons
                  small
                  answers={ITEM_ANSWERS}
                  current={item.answer}
                  busy={busy}
                  onAnswer={(answer) => give([item], answer)}
                />
              </div>
            )}
          </ItemRows>
        </>
      )}
      <div role="group" aria-label={isSingle ? only?.id : t("doubts.selection")} className="space-y-2">
        {!isSingle && <p className="text-sm text-muted">{t("doubts.selected", { count: targets.length })}</p>}
        <AnswerForm
          key={only?.id}
          item={question}
          answers={ITEM_ANSWERS}
          current={only?.answer ?? null}
          disabled={targets.length === 0}
          {...{ notes, busy, disagreement }}
          onAnswer={(answer) => give(targets, answer)}
        />
      </div>
      <FailureNotice failure={isExplained ? null : failure} />
    </>
  );
}

/** The body of the question about a stage's items in doubt. */
export function Doubts(props: Props): ReactNode {
  const t = useTranslations("batch");
  const { items } = props;
  if (useHasRole("responder")) return <AnswerDoubts {...props} />;
  return (
    <>
      <WiderDoubt items={items} inView={[]} />
      <p className="text-sm">{t("doubts.forViewers", { count: items.unanswered + items.cannotTell })}</p>
      <Advice item={doubtsItem(items.stage)} />
      <NeedsRole role="responder" />
    </>
  );
}
