import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { useDecisionPage, versionedKey } from "@/components/periods/decision-context";
import { useHasRole, useCurrentUser } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { Button, buttonClass } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { TextArea } from "@/components/ui/fields";
import { Link } from "@/components/ui/link";
import { LinkedText } from "@/components/ui/linked-text";
import { Byline } from "@/components/ui/time";
import type { ApprovalRequest } from "@/lib/protocol/handoffs";
import { jobPath } from "@/lib/protocol/links";

function Declined({ declined }: { declined: NonNullable<ApprovalRequest["declined"]> }): ReactNode {
  const t = useTranslations("handoffs.decline");
  return (
    <div className="space-y-1">
      <Byline name={t("by", { name: declined.by.name })} at={declined.at} />
      <p className="font-medium">
        <LinkedText text={declined.reason} />
      </p>
      <p>{t("askAgain")}</p>
    </div>
  );
}

function ApprovalButtons(): ReactNode {
  const t = useTranslations();
  const { decision } = useDecisionPage();
  const declined = !!decision.approvalRequest?.declined;
  return (
    <>
      <ActionButton
        variant={declined ? undefined : "primary"}
        action={() => callApi("POST", "/approvals", versionedKey(decision))}
      >
        {t("gate.lift.approve")}
      </ActionButton>
      {!declined && (
        <PeriodDialog
          trigger={<Button>{t("handoffs.decline.open")}</Button>}
          title={t("handoffs.decline.title")}
          description={t("handoffs.decline.description")}
          path="/declines"
        >
          <TextArea label={t("handoffs.decline.reason")} name="reason" required />
        </PeriodDialog>
      )}
    </>
  );
}

/** What would lift the need for an approval, and the reader's part in it. */
export function useApprovalRemedy(): { words: ReactNode; control?: ReactNode } {
  const t = useTranslations("gate.lift");
  const user = useCurrentUser();
  const isLead = useHasRole("lead");
  const { decision, job } = useDecisionPage();
  if (!decision.gate.readyFrom || !decision.approvalRequest) return { words: t("approvalLater") };

  const { approverIds, declined } = decision.approvalRequest;
  const buttons = approverIds.includes(user.id) && <ApprovalButtons />;
  if (declined) return { words: <Declined declined={declined} />, control: buttons };
  if (buttons) return { words: t("approvalYours"), control: buttons };
  if (approverIds.length > 0) return { words: t("approvalAsk") };
  const settings = (
    <Link href={`${jobPath(job.name)}?tab=settings`} className={buttonClass()}>
      {t("jobSettings")}
    </Link>
  );
  return { words: t("approvalAlone"), control: isLead && settings };
}
