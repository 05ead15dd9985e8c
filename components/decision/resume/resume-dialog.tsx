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
import { useChangesBehindDialog } from "@/components/ui/unseen-changes";
import { useAction } from "@/components/ui/use-api";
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
  const stageName = useStageName();
  const page = useDecisionPage();
  const { decision } = page;
  const { gate } = decision;
  const oneStep = oneStepStart(page);
  const [openedForOneStep] = useState(oneStep !== null);
  const { close } = useOpenDialog();
  const { unread, notice } = useChangesBehindDialog();
  const [fromStage, setFromStage] = useState(gate.fromStage ?? oneStep ?? "");
  const reason = ownReason ?? t(openedForOneStep ? "oneStep.reason" : "usualReason", { stage: stageName(fromStage) });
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
      fromStage,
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
  const allowed = oneStep === fromStage || (gate.action === "resume" && gate.startOptions.includes(fromStage));
  const shut = !ordering && !allowed;
  const stopped = isStopped(decision.state);
  const count = continuesWith(page, fromStage);
  return (
    <Form className="space-y-4" onSubmit={() => run(order)}>
      <ResumePlan fromStage={fromStage} />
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
      {!openedForOneStep && gate.startOptions.length > 1 && (
        <SelectField
          label={t("startAt")}
          hint={t("startAtHint")}
          value={fromStage}
          onChange={(event) => setFromStage(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          options={gate.startOptions.map((stage) => [stage, stageName(stage)])}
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
        <Button type="submit" variant="primary" busy={ordering} disabled={shut || (unread && !ordering)}>
          {!ordering && <Play />}
          {count ? batch("confirm", { count }) : t("confirm", { stage: stageName(fromStage) })}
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
