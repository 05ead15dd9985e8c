import { useTranslations } from "next-intl";
import { type ReactNode, type RefObject, useEffect, useRef, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { useDecisionPage, versionedKey } from "@/components/decision/decision-context";
import { GatePanel } from "@/components/gate/gate-panel";
import { ProbeStatus } from "@/components/probes/probe-status";
import { NeedsRole } from "@/components/shell/needs-role";
import { useHasRole } from "@/components/shell/reader";
import { Card } from "@/components/ui/card";
import { FailureNotice } from "@/components/ui/failure-notice";
import { Notice } from "@/components/ui/notice";
import { useKeys } from "@/components/ui/use-keys";
import { doneItem } from "@/lib/decision/checklist";
import type { Answer } from "@/lib/decision/types";
import { AnswerButtons } from "./answer-buttons";
import { ChecklistRow } from "./checklist-row";
import { unansweredNotBegun } from "./not-begun";
import { NotBegunRow } from "./not-begun-row";

/** Gives a function that makes the focus and the view follow to the next open question. Someone else's answer moves neither. */
function useFollowOpenItem(list: RefObject<HTMLElement | null>, openItem: string | undefined): () => void {
  const following = useRef(false);
  useEffect(() => {
    if (!following.current) return;
    following.current = false;
    const heading = list.current?.querySelector<HTMLElement>("[aria-expanded=true]");
    const gate = list.current?.querySelector<HTMLElement>("[data-gate]");
    (heading ?? gate)?.focus({ preventScroll: true });
    (heading?.closest("li") ?? gate)?.scrollIntoView({ block: "nearest" });
  }, [list, openItem]);
  return () => void (following.current = true);
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function Checklist({ onResume }: { onResume: () => void }): ReactNode {
  const t = useTranslations("checklist");
  const { decision } = useDecisionPage();
  const { checklist, version } = decision;
  const { run, busy, failure } = useAction();
  const canAct = useHasRole("responder");
  // Answers that were void already must not scroll the error out of sight.
  const [versionAtLoad] = useState(version);
  const list = useRef<HTMLDivElement>(null);

  // A question that the person opened stays open until they answer it or the facts change.
  const [picked, setPicked] = useState<{ item: string; version: number }>();
  const pickedEntry = checklist.find(({ item }) => item === picked?.item && version === picked.version);
  const open = pickedEntry ?? checklist.find(({ answer }) => !answer);
  const follow = useFollowOpenItem(list, open?.item);

  function step(by: number): void {
    const next = checklist[(open ? checklist.indexOf(open) : checklist.length) + by];
    if (!next) return;
    follow();
    setPicked({ item: next.item, version });
  }
  useKeys({ j: () => step(1), k: () => step(-1) });

  async function give(item: string, answer: Answer, note: string | undefined): Promise<void> {
    follow();
    if (await run(() => callApi("POST", "/answers", { ...versionedKey(decision), item, answer, note })))
      setPicked(undefined);
  }

  const notBegun = unansweredNotBegun(decision);
  function confirmNotBegun(): void {
    follow();
    void run(async () => {
      for (const stage of notBegun)
        await callApi("POST", "/answers", { ...versionedKey(decision), item: doneItem(stage), answer: "no" });
      setPicked(undefined);
    });
  }

  const voided = checklist.find((entry) => !entry.answer && entry.voided)?.voided;
  const answered = checklist.filter(({ answer }) => answer).length;
  const progress = (
    <span role="status" className="text-sm text-muted tabular-nums">
      {t("progress", { answered, total: checklist.length })}
    </span>
  );
  return (
    <Card flush title={t("title")} aside={progress}>
      <div ref={list}>
        {voided && (
          <div key={version} ref={version === versionAtLoad ? undefined : bringIntoView} className="mx-4 mb-3">
            <Notice role="alert" tone="tone-amber" title={t(`voided.${voided}.title`)}>
              {t(`voided.${voided}.body`)}
            </Notice>
          </div>
        )}
        <FailureNotice failure={failure} className="mx-4 mb-3" />
        <ProbeStatus />
        <ol>
          {checklist.map((entry, index) => (
            <ChecklistRow
              key={entry.item}
              entry={entry}
              number={index + 1}
              open={entry === open}
              onOpen={() => setPicked({ item: entry.item, version })}
            >
              <NeedsRole role="responder">
                <AnswerButtons
                  key={version}
                  current={entry.answer}
                  busy={busy}
                  onAnswer={(answer, note) => give(entry.item, answer, note)}
                />
              </NeedsRole>
            </ChecklistRow>
          ))}
        </ol>
        {canAct && notBegun.length > 1 && <NotBegunRow stages={notBegun} busy={busy} onConfirm={confirmNotBegun} />}
        <GatePanel onResume={onResume} />
      </div>
    </Card>
  );
}
