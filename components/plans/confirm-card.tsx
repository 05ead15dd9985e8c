import { Lock, Play, UserCheck } from "lucide-react";
import { useTranslations } from "next-intl";
import { useRouter } from "next/navigation";
import { useId, useState, type ReactNode } from "react";
import { LatestVariables } from "@/components/decision/resume/latest-variables";
import { NeedsRole, useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { TextArea } from "@/components/ui/fields";
import { FormErrors } from "@/components/ui/form-errors";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-api";
import { planPath } from "@/lib/protocol/links";
import { stopInTheWay, type PlanPreview, type PlanView } from "@/lib/protocol/plans";
import { usePreviewChanges } from "./preview-changes";
import { SharedChecklist } from "./shared-checklist";

const STALE = ["out_of_date", "gate_closed", "conflict"];

interface Props {
  /** Null while there is nothing to confirm. The card stays, so that the reason that was typed does. */
  preview: PlanPreview | null;
  /** The stopped plan that this continues. */
  continues?: PlanView;
  usualReason?: string;
  /** The person is asking for other periods, so the preview is not of what they mean. */
  edited?: boolean;
}

/** The shared checklist, and the button that it unlocks. */
export function ConfirmCard({ preview, continues, usualReason = "", edited = false }: Props): ReactNode {
  const t = useTranslations("plans");
  const router = useRouter();
  const wordsId = useId();
  const canAct = useHasRole("responder");
  const isLead = useHasRole("lead");
  const [ticks, setTicks] = useState({ revision: "", items: [] as string[] });
  const [ownReason, setReason] = useState<string>();
  const [latestEnv, setLatestEnv] = useState(false);
  // What was sent stays on show until the plan's page is in. By then, its steps belong to a plan.
  const [sent, setSent] = useState<PlanPreview | null>(null);
  const { run, busy, failure } = useAction();
  const { unread, notice } = usePreviewChanges(edited ? null : preview);

  const shown = sent ?? preview;
  const { steps = [], checklist = [], changedVariables = [], revision = "" } = shown ?? {};
  if (ticks.revision !== revision) setTicks({ revision, items: [] });
  const ticked = ticks.items;
  const reason = ownReason ?? usualReason;
  const toRun = steps.filter(({ action }) => action === "run").length;
  const inOtherPlan = steps.filter(({ why }) => why === "in_other_plan").length;
  const ownChecklists = steps.filter(({ action }) => action === "needs_checklist").length;
  // Ticks would be lost on the way to such a step and back.
  const isTooEarly = inOtherPlan + ownChecklists > 0;
  const needsLead = !isLead && checklist.some(({ kind }) => kind === "repeat");
  const asksLead = needsLead && !continues;

  function whyLocked(): string | null {
    const unanswered = checklist.length - ticked.length;
    if (sent) return null;
    if (edited) return t("gate.edited");
    if (!preview) return t("gate.noPreview");
    if (inOtherPlan > 0) return t("gate.otherPlan", { count: inOtherPlan });
    if (ownChecklists > 0) return t("gate.ownChecklist", { count: ownChecklists });
    const needed = stopInTheWay(preview);
    if (needed) return t("gate.needsStop", needed);
    if (toRun === 0 && !continues) return t("gate.nothing");
    if (needsLead && continues) return t("gate.needsLead");
    if (unread) return t("gate.unread");
    if (unanswered > 0 && !asksLead) return t("gate.unanswered", { count: unanswered });
    return continues || reason.trim() ? null : t("gate.noReason");
  }

  async function send(confirmed: PlanPreview): Promise<void> {
    const { job, from, to, downstream, redo } = confirmed;
    const answers = { revision, confirmed: ticked, reason: reason.trim() || undefined, latestEnv };
    setSent(confirmed);
    try {
      const { id } = await (continues
        ? callApi<{ id: string }>("POST", `${planPath(continues.id)}/continue`, answers)
        : callApi<{ id: string }>("POST", "/plans", {
            job,
            from,
            to,
            downstream,
            redo,
            ...answers,
            askLead: asksLead,
          }));
      router.push(planPath(id));
    } catch (error) {
      setSent(null);
      throw error;
    }
  }

  const locked = whyLocked();
  const action = asksLead
    ? "askLead"
    : !continues
      ? "start"
      : shown && toRun === 0 && !stopInTheWay(shown)
        ? "finish"
        : "continue";
  const outlook = action === "askLead" || action === "finish" ? t(`gate.${action}`) : t("gate.ready", { count: toRun });
  const reasonLabel = continues ? "page.optionalReason" : shown?.redo ? "confirm.redoReason" : "confirm.reason";
  return (
    <Card flush title={t("confirm.title")}>
      {!sent && notice && <div className="px-4 pb-3">{notice}</div>}
      <SharedChecklist
        {...{ checklist, ticked }}
        help={t(needsLead ? "confirm.leadOnly" : isTooEarly ? "confirm.later" : "confirm.help")}
        total={toRun}
        disabled={!canAct || needsLead || isTooEarly}
        onChange={(items) => setTicks({ revision, items })}
      />
      <div className="space-y-3 border-t border-line p-4">
        <NeedsRole role="responder">
          <LatestVariables
            changed={changedVariables}
            orders={continues?.steps.flatMap(({ order }) => order ?? []) ?? []}
            checked={latestEnv}
            onChange={setLatestEnv}
          />
          <FormErrors>
            <TextArea
              path="reason"
              label={t(reasonLabel)}
              rows={2}
              value={reason}
              onChange={({ target }) => setReason(target.value)}
            />
            {failure && STALE.includes(failure.code) ? (
              <Notice role="alert" tone="tone-red" title={t("confirm.notStarted")} />
            ) : (
              <FailureNotice failure={failure} />
            )}
          </FormErrors>
        </NeedsRole>
      </div>
      {canAct && (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2 rounded-b-xl border-t border-line bg-canvas px-4 py-3">
          <p id={wordsId} aria-live="polite" className="min-w-0 flex-1 basis-52 text-sm">
            {locked ?? outlook}
          </p>
          <Button
            variant="primary"
            size="large"
            className="max-sm:w-full"
            aria-describedby={wordsId}
            icon={sent ? undefined : locked ? Lock : asksLead ? UserCheck : Play}
            busy={busy || !!sent}
            disabled={!!locked}
            onClick={() => preview && run(() => send(preview))}
          >
            {t(`confirm.${action}`)}
          </Button>
        </div>
      )}
    </Card>
  );
}
