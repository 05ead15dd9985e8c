import { Play } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { FindingList } from "@/components/decision/findings/finding-list";
import { hostFindings } from "@/components/decision/findings/host-findings";
import { ItemsOverview } from "@/components/decision/items/items-summary";
import { continuesWith } from "@/components/decision/items/stage-items";
import { TooLate } from "@/components/decision/period-dialog";
import { oneStepStart } from "@/components/decision/resume-ways";
import { useDecisionPage, versionedKey } from "@/components/periods/decision-context";
import { useStageName } from "@/components/periods/stages";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Dialog, DialogFoot, useOpenDialog } from "@/components/ui/dialog";
import { SelectField, TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useTranslator } from "@/components/ui/preferences-context";
import { useChangesBehindDialog } from "@/components/ui/unseen-changes";
import { useAction } from "@/components/ui/use-api";
import { wordStages } from "@/lib/i18n/word-stages";
import { extentOf, wordResume } from "@/lib/protocol/resume-words";
import { isLine } from "@/lib/rules/decision/stage-graph";
import { isStopped } from "@/lib/rules/decision/types";
import { LatestVariables } from "./latest-variables";
import { OrderProgress } from "./order-progress";
import { ResumePlan } from "./resume-plan";

interface OwnReason {
  ownReason: string | undefined;
  setReason: (reason: string | undefined) => void;
}

function ResumeSteps({ ownReason, setReason }: OwnReason): ReactNode {
  const t = useTranslations("resume");
  const batch = useTranslations("batch.resume");
  const all = useTranslator();
  const stageName = useStageName();
  const page = useDecisionPage();
  const { decision } = page;
  const { gate } = decision;
  const oneStep = oneStepStart(page);
  const [openedForOneStep] = useState(oneStep !== null);
  const { close } = useOpenDialog();
  const { unread, notice } = useChangesBehindDialog();
  // Held, so that the button never comes to stand for other stages than the person has read.
  const [start, setStart] = useState(gate.starts[0] ?? oneStep ?? { fromStage: "", run: [] });
  const { fromStage } = start;
  const extent = extentOf({ stages: decision.stages, run: start.run });
  const inLine = isLine(decision.stages) && !extent.run;
  const usualReason = inLine
    ? t("usualReason", { stage: stageName(fromStage) })
    : all("graph.resume.usualReason", { stages: wordStages(all, start.run) });
  const reason = ownReason ?? (openedForOneStep ? t("oneStep.reason") : usualReason);
  const [latestEnv, setLatestEnv] = useState(false);
  const [orderId, setOrderId] = useState<string>();
  const { run, busy, failure } = useAction();

  async function order(): Promise<void> {
    if (oneStep)
      await callApi("POST", "/answers", {
        ...versionedKey(decision),
        item: "not_running",
        answer: "yes",
        expect: null,
      });
    const placed = await callApi<{ orderId: string }>("POST", "/resumes", {
      ...versionedKey(decision),
      ...start,
      reason,
      latestEnv,
    });
    setOrderId(placed.orderId);
    setReason(undefined);
  }

  function closeWithReasonSaved(): void {
    setReason(undefined);
    close();
  }

  const placed = decision.orders.find(({ id }) => id === orderId);
  if (placed) {
    return (
      <div className="space-y-4">
        <ItemsOverview />
        <OrderProgress order={placed} />
        <DialogFoot leave={t("leave")} />
      </div>
    );
  }

  const ordering = busy || !!orderId;
  const allowed = [oneStep, ...(gate.action === "resume" ? gate.starts : [])].some(
    (each) => JSON.stringify(each?.run) === JSON.stringify(start.run),
  );
  const shut = !ordering && !allowed;
  const stopped = isStopped(decision.state);
  const count = continuesWith(page, start.run);
  return (
    <Form className="space-y-4" onSubmit={() => run(order)}>
      <ResumePlan run={start.run} />
      <LatestVariables
        changed={decision.changedVariables}
        orders={decision.orders}
        checked={latestEnv}
        onChange={setLatestEnv}
      />
      {openedForOneStep && (
        <div className="space-y-2">
          <Notice>{t("oneStep.notRunning")}</Notice>
          <FindingList findings={hostFindings(decision.probes).filter(({ item }) => item === "not_running")} />
        </div>
      )}
      {/* A text area, because Enter in a one-line field would confirm the resume. */}
      <TextArea
        label={t("reason")}
        path="reason"
        rows={2}
        required
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      {!openedForOneStep && gate.starts.length > 1 && (
        <SelectField
          label={t("startAt")}
          hint={inLine ? t("startAtHint") : all("graph.resume.startHint")}
          value={fromStage}
          onChange={(event) => setStart(gate.starts.find((each) => each.fromStage === event.target.value) ?? start)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          options={gate.starts.map((each) => {
            const stage = stageName(each.fromStage);
            return [each.fromStage, inLine ? stage : all("graph.resume.start", { stage, count: each.run.length })];
          })}
        />
      )}
      {shut && !stopped && <TooLate title={t("shut.title")} onSaved={closeWithReasonSaved} />}
      {shut && stopped && (
        <Notice role="alert" tone="tone-amber" title={t("shut.title")}>
          {t("shut.body")}
        </Notice>
      )}
      {!ordering && allowed && notice}
      <FailureNotice failure={failure} />
      <DialogFoot>
        <Button
          type="submit"
          variant="primary"
          className="wrap-anywhere"
          busy={ordering}
          disabled={shut || (unread && !ordering)}
        >
          {!ordering && <Play />}
          {count ? batch("confirm", { count }) : wordResume(all, "resume.confirm", extent)}
        </Button>
      </DialogFoot>
    </Form>
  );
}

export function ResumeDialog(props: { open: boolean; onOpenChange: (open: boolean) => void }): ReactNode {
  const t = useTranslations("resume");
  const { job, period } = useDecisionPage().decision;
  // Kept while the dialog is closed, because new facts send the person back to the checklist.
  const [ownReason, setReason] = useState<string>();
  return (
    <Dialog readFirst {...props} title={t("title", { job })} description={t("description", { period })}>
      <ResumeSteps {...{ ownReason, setReason }} />
    </Dialog>
  );
}
