import { clsx } from "clsx";
import { Undo2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { useDecisionPage } from "@/components/periods/decision-context";
import { lookOf } from "@/components/periods/state-look";
import { useHasRole } from "@/components/shell/current-user";
import { Button, buttonClass } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { TextArea } from "@/components/ui/fields";
import { Link } from "@/components/ui/link";
import { LinkedText, Reference } from "@/components/ui/linked-text";
import { Byline, Time } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { reasonOf } from "@/lib/base/statement";
import { jobPath } from "@/lib/protocol/links";
import { isStopped } from "@/lib/rules/decision/types";
import { Breaches } from "./range-review";
import { RedoLink } from "./redo-link";

function ReopenDialogs({ batchSize: count }: { batchSize: number }): ReactNode {
  const t = useTranslations("ways");
  const reason = <TextArea label={t("reason")} name="reason" required />;
  return (
    <>
      <PeriodDialog
        trigger={<Button icon={Undo2}>{t("reopen.open")}</Button>}
        title={t("reopen.title")}
        description={t("reopen.description")}
        path="/reopenings"
      >
        {reason}
      </PeriodDialog>
      {count > 1 && (
        <PeriodDialog
          trigger={<Button>{t("reopen.batch.open", { count })}</Button>}
          title={t("reopen.batch.title")}
          description={t("reopen.batch.description", { count })}
          path="/reopenings"
          body={(values) => ({ ...values, wholeBatch: true })}
        >
          {reason}
        </PeriodDialog>
      )}
    </>
  );
}

function ReviewButtons({ verified }: { verified: boolean }): ReactNode {
  const t = useTranslations("ways");
  return (
    <>
      {!verified && (
        <PeriodDialog
          trigger={<Button>{t("verify.open")}</Button>}
          title={t("verify.title")}
          description={t("verify.description")}
          path="/verifications"
        >
          <TextArea label={t("verify.note")} name="note" />
        </PeriodDialog>
      )}
      <PeriodDialog
        danger
        trigger={<Button>{t("dispute.open")}</Button>}
        title={t("dispute.title")}
        description={t("dispute.description")}
        path="/disputes"
      >
        <TextArea label={t("dispute.reason")} name="reason" required />
      </PeriodDialog>
    </>
  );
}

function ClosureOrReview(): ReactNode {
  const say = useStatement();
  const t = useTranslations("decision.outcome");
  const batch = useTranslations("ways.reopen.batch");
  const { state, closure, review, dueAt } = useDecisionPage().decision;
  if (state === "closed" && closure) {
    return (
      <div className="rounded-lg bg-sunken px-3 py-2 text-sm *:block">
        <LinkedText text={say(reasonOf(closure))} />
        {closure.reference && <Reference text={closure.reference} />}
        <Byline name={closure.by.name} at={closure.at} />
        {closure.batchSize > 1 && (
          <p className="text-xs text-muted">{batch("lead", { count: closure.batchSize - 1 })}</p>
        )}
      </div>
    );
  }
  if (state === "ok" && review?.kind === "verification") {
    return (
      <div className="rounded-lg bg-sunken px-3 py-2 text-sm *:block">
        <LinkedText text={review.text ?? t("checkedByPerson")} />
        <Byline name={review.by.name} at={review.at} />
      </div>
    );
  }
  return state !== "ok" && dueAt && <p className="text-sm">{t.rich("dueAt", { time: () => <Time at={dueAt} /> })}</p>;
}

const OUTCOMES = [
  "ok",
  "reported",
  "unconfirmed",
  "closed",
  "running",
  "resuming",
  "due",
  "waiting",
  "paused",
] as const;

/** Stands in the checklist's place while nothing is stopped. */
export function Outcome(): ReactNode {
  const t = useTranslations();
  const { decision, job } = useDecisionPage();
  const canAct = useHasRole("responder");
  const { word, tone, hollow, icon: Icon } = lookOf(decision, job.confirmed);
  const outcome = OUTCOMES.find((known) => known === word);
  if (!outcome || isStopped(decision.state)) return null;
  const hasRun = decision.state === "ok" || decision.reason === "done" || decision.reason === "by_hand";
  return (
    <section aria-labelledby="outcome" className={clsx(PANEL, tone, "flex gap-4 p-4 sm:p-5")}>
      <span
        className={clsx(
          "self-start rounded-full p-2.5 text-tone",
          hollow ? "border border-dashed border-tone" : "bg-tone-soft",
        )}
      >
        <Icon className="size-6" />
      </span>
      <div className="min-w-0 flex-1 space-y-3">
        <div>
          <h2 id="outcome" className="text-lg font-semibold text-tone">
            {t(`states.reason.${decision.reason}`)}
          </h2>
          <p className="text-sm text-muted">{t(`decision.outcome.${outcome}`)}</p>
        </div>
        <Breaches />
        <ClosureOrReview />
        <div className="flex flex-wrap gap-2">
          {word === "unconfirmed" ? (
            <Link href={jobPath(job.name)} className={buttonClass({ variant: "primary" })}>
              {t("decision.outcome.reviewJob")}
            </Link>
          ) : (
            <Link href="/" className={buttonClass()}>
              {t("decision.outcome.back")}
            </Link>
          )}
          {canAct && decision.closure && <ReopenDialogs batchSize={decision.closure.batchSize} />}
          {canAct && decision.state === "ok" && (
            <ReviewButtons verified={decision.reason === "verified" || decision.review?.kind === "verification"} />
          )}
          {hasRun && <RedoLink />}
        </div>
      </div>
    </section>
  );
}
