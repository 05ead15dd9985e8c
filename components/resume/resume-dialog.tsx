import { Play } from "lucide-react";
import { useTranslations } from "next-intl";
import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api/call-api";
import { useAction } from "@/components/api/use-action";
import { useItemWords } from "@/components/checklist/use-item-words";
import { useDecisionPage, versionedKey } from "@/components/decision/decision-context";
import { useSeenVersion } from "@/components/decision/seen-version";
import { useStageName } from "@/components/state/use-stage-name";
import { Button } from "@/components/ui/button";
import { Dialog, DialogFoot } from "@/components/ui/dialog";
import { FailureNotice } from "@/components/ui/failure-notice";
import { SelectField, TextArea } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { OrderProgress } from "./order-progress";
import { ResumePlan } from "./resume-plan";

function useUsualReason(): string {
  const t = useTranslations("resume");
  const separator = useTranslations("common")("listSeparator");
  const wordsOf = useItemWords();
  const items = useDecisionPage().decision.checklist.map(({ item }) => wordsOf(item).short);
  return t("usualReason", { items: items.join(separator) }).slice(0, 2000);
}

function ResumeSteps(): ReactNode {
  const t = useTranslations("resume");
  const stageName = useStageName();
  const { decision } = useDecisionPage();
  const { gate } = decision;
  const { outdated } = useSeenVersion();
  const [fromStage, setFromStage] = useState(gate.fromStage ?? "");
  const [reason, setReason] = useState(useUsualReason());
  const [orderId, setOrderId] = useState<string>();
  const { run, busy, failure } = useAction();

  async function order(): Promise<void> {
    const placed = await callApi<{ orderId: string }>("POST", "/resumes", {
      ...versionedKey(decision),
      fromStage,
      reason,
    });
    setOrderId(placed.orderId);
  }

  const placed = decision.orders.find(({ id }) => id === orderId);
  if (placed) {
    return (
      <div className="space-y-4">
        <OrderProgress order={placed} />
        <DialogFoot leave={t("leave")} />
      </div>
    );
  }

  const ordering = busy || !!orderId;
  const shut = !ordering && (outdated || gate.action !== "resume" || !gate.startOptions.includes(fromStage));
  return (
    <Form className="space-y-4" onSubmit={() => run(order)}>
      <ResumePlan fromStage={fromStage} />
      {/* The focus starts in a text area, where Enter makes a new line: no key alone confirms a resume. */}
      <TextArea
        autoFocus
        label={t("reason")}
        rows={2}
        required
        value={reason}
        onChange={(event) => setReason(event.target.value)}
      />
      {gate.startOptions.length > 1 && (
        <SelectField
          label={t("startAt")}
          hint={t("startAtHint")}
          value={fromStage}
          onChange={(event) => setFromStage(event.target.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
          options={gate.startOptions.map((stage) => [stage, stageName(stage)])}
        />
      )}
      {shut && (
        <Notice role="alert" tone="tone-amber" title={t("shut.title")}>
          {t("shut.body")}
        </Notice>
      )}
      <FailureNotice failure={failure} />
      <DialogFoot>
        <Button type="submit" variant="primary" busy={ordering} disabled={shut}>
          {!ordering && <Play />}
          {t("confirm", { stage: stageName(fromStage) })}
        </Button>
      </DialogFoot>
    </Form>
  );
}

export function ResumeDialog(props: { open: boolean; onOpenChange: (open: boolean) => void }): ReactNode {
  const t = useTranslations("resume");
  const { job, period } = useDecisionPage().decision;
  return (
    <Dialog {...props} title={t("title", { job })} description={t("description", { period })}>
      <ResumeSteps />
    </Dialog>
  );
}
