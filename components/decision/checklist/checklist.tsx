import { useTranslations } from "next-intl";
import { useEffect, useRef, useState, type ReactNode, type RefObject } from "react";
import { ProbeStatus } from "@/components/decision/findings/probe-status";
import { GatePanel } from "@/components/decision/gate/gate-panel";
import { answerCounts } from "@/components/decision/items/stage-items";
import { useDecisionPage } from "@/components/periods/decision-context";
import { NeedsRole, useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useKeys, bringIntoView, isInFieldOrDialog } from "@/components/ui/shortcuts";
import type { ChecklistItemView, DecisionView } from "@/lib/protocol/periods";
import { doubtsOf, questionsOf } from "@/lib/protocol/questions";
import { answersTo, doneItem } from "@/lib/rules/decision/checklist";
import { isStopped, type Answer } from "@/lib/rules/decision/types";
import { AnswerForm } from "./answer-form";
import { ChecklistRow } from "./checklist-row";
import { Doubts } from "./doubts";
import { FewerQuestions, foldableItems } from "./many-stages";
import { unansweredNotBegun, NotBegunRow } from "./not-begun";
import { useAnswerNotes, useAnswering, type Answering } from "./use-answering";

/** Gives a function that makes the focus and the view follow to the next open question. Someone else's answer moves neither. */
function useFollowOpenItem(list: RefObject<HTMLElement | null>, openItem: string | undefined): () => void {
  const following = useRef(false);
  useEffect(() => {
    if (!following.current) return;
    following.current = false;
    if (isInFieldOrDialog()) return;
    const heading = list.current?.querySelector<HTMLElement>("[aria-expanded=true]");
    const gate = list.current?.querySelector<HTMLElement>("[data-gate]");
    (heading ?? gate)?.focus({ preventScroll: true });
    (heading?.closest("li") ?? gate)?.scrollIntoView({ block: "nearest" });
  }, [list, openItem]);
  return () => void (following.current = true);
}

/** Nothing is to be decided about a period that only waits, unless an answer or a finding keeps a plan from running it. */
export function questionsShown(decision: DecisionView): ChecklistItemView[] | null {
  const questions = questionsOf(decision);
  const isUntouched = !questions.some(({ given }) => given) && decision.gate.disagreements.length === 0;
  return !isStopped(decision.state) || (decision.reason === "upstream_stopped" && isUntouched) ? null : questions;
}

/** Shown while the period is stopped, and after that for as long as a note on one of its questions is unsaved. */
export function Checklist({ onResume }: { onResume: () => void }): ReactNode {
  const t = useTranslations("checklist");
  const folding = useTranslations("graph.questions");
  const { decision } = useDecisionPage();
  const { version } = decision;
  const checklist = questionsOf(decision);
  const stopped = isStopped(decision.state);
  const answering = useAnswering();
  const notes = useAnswerNotes(checklist);
  const canAct = useHasRole("responder");
  // Answers that were void already must not scroll the error out of sight.
  const [versionAtLoad] = useState(version);
  const list = useRef<HTMLDivElement>(null);

  // A question that the person opened stays open until they answer it or the facts change.
  const [picked, setPicked] = useState<{ item: string; version: number }>();
  const pickedEntry = checklist.find(({ item }) => item === picked?.item && version === picked.version);
  const hasNote = ({ item }: { item: string }): boolean => notes.textOf(item) !== undefined;
  const foldable = foldableItems(decision);
  const [unfolded, setUnfolded] = useState(false);
  const isFoldable = ({ item }: { item: string }): boolean => !unfolded && foldable.has(item);
  const unanswered = checklist.filter(({ answer }) => !answer);
  const open =
    pickedEntry ?? checklist.find(hasNote) ?? unanswered.find((entry) => !isFoldable(entry)) ?? unanswered[0];
  // The question that was just answered stays, so that a slip can be seen and put right.
  const [lastAnswered, setLastAnswered] = useState<string>();
  const isFolded = (entry: ChecklistItemView): boolean =>
    isFoldable(entry) && entry !== open && entry.item !== lastAnswered && !hasNote(entry);
  const follow = useFollowOpenItem(list, open?.item);

  function step(by: number): void {
    const next = checklist[(open ? checklist.indexOf(open) : checklist.length) + by];
    if (!next) return;
    follow();
    setPicked({ item: next.item, version });
  }
  useKeys({ j: () => step(1), k: () => step(-1) });

  function moveOn(): void {
    follow();
    setPicked(undefined);
  }

  async function submit(store: Answering["give"], entry: ChecklistItemView, answer: Answer): Promise<void> {
    const { item } = entry;
    setPicked({ item, version });
    if (!(await store(entry, answer, notes.textOf(item)?.trim() || undefined))) return;
    notes.drop(item);
    setLastAnswered(item);
    moveOn();
  }

  function bodyOf(entry: ChecklistItemView): ReactNode {
    const { item } = entry;
    const items = stopped && doubtsOf(decision, item);
    if (items) return <Doubts {...{ items, notes }} onPress={() => setPicked({ item, version })} onAnswered={moveOn} />;
    const differing = answering.disagreementOn(entry);
    const disagreement = differing && {
      ...differing,
      onKeep: answering.giveWay,
      onChange: () => submit(answering.overrule, entry, differing.mine),
    };
    return (
      <NeedsRole role="responder">
        <AnswerForm
          {...{ item, notes, disagreement }}
          answers={answersTo(item)}
          current={entry.answer}
          busy={answering.busy}
          onAnswer={(answer) => submit(answering.give, entry, answer)}
        />
      </NeedsRole>
    );
  }

  const notBegun = unansweredNotBegun(decision);
  async function confirmNotBegun(): Promise<void> {
    if (await answering.giveAll(notBegun.map(doneItem), "no")) moveOn();
  }

  if (!questionsShown(decision) && !notes.any) return null;
  const voidedAs = checklist.find((entry) => !entry.answer && entry.voided)?.voided;
  const voided = voidedAs === "new_facts" ? (decision.voidCause ?? voidedAs) : voidedAs;
  const progress = (
    <span role="status" className="text-sm text-muted tabular-nums">
      {t("progress", answerCounts(decision))}
    </span>
  );
  return (
    <Card flush title={t("title")} aside={stopped && progress}>
      <div ref={list}>
        {voided && (
          <div key={version} ref={version === versionAtLoad ? undefined : bringIntoView} className="mx-4 mb-3">
            <Notice role="alert" tone="tone-amber" title={t(`voided.${voided}.title`)}>
              {t(`voided.${voided}.body`)}
            </Notice>
          </div>
        )}
        <FailureNotice failure={answering.failure} className="mx-4 mb-3" />
        {stopped && <ProbeStatus />}
        {stopped && canAct && <FewerQuestions />}
        <ol>
          {notes.rows.map(
            (entry, index) =>
              !isFolded(entry) && (
                <ChecklistRow
                  key={entry.item}
                  entry={entry}
                  number={index + 1}
                  open={entry === open || hasNote(entry)}
                  onOpen={() => setPicked({ item: entry.item, version })}
                >
                  {bodyOf(entry)}
                </ChecklistRow>
              ),
          )}
        </ol>
        {foldable.size > 0 && (
          <div className="border-t border-line px-2 py-1.5">
            <Button variant="quiet" size="small" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
              {unfolded ? folding("fewer") : folding("hidden", { count: checklist.filter(isFolded).length })}
            </Button>
          </div>
        )}
        {canAct && notBegun.length > 1 && (
          <NotBegunRow stages={notBegun} busy={answering.busy} onConfirm={confirmNotBegun} />
        )}
        {stopped && <GatePanel onResume={onResume} />}
      </div>
    </Card>
  );
}
