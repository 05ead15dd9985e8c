"use client";

import { clsx } from "clsx";
import { FileText, Forward } from "lucide-react";
import { useId, type ReactNode } from "react";
import { StateBadge } from "@/components/periods/badges";
import { LiveRefresh } from "@/components/shell/live";
import { buttonClass } from "@/components/ui/button";
import { PANEL } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import { useTranslator } from "@/components/ui/preferences-context";
import { HANDOFF_LISTS, type HandoffsPage, type Ruling, type WaitingApproval } from "@/lib/protocol/handoffs";
import { decisionPath } from "@/lib/protocol/links";
import { wordResume } from "@/lib/protocol/resume-words";
import { HandoffCard, PeriodHeading } from "./handoff-card";

function Group({ title, count, children }: { title: string; count: number; children: ReactNode }): ReactNode {
  const id = useId();
  if (count === 0) return null;
  return (
    <section aria-labelledby={id} className="space-y-3 pt-2">
      <div className="flex items-baseline gap-2">
        <h2 id={id} className="text-lg font-semibold">
          {title}
        </h2>
        <span className="text-muted">{count}</span>
      </div>
      {children}
    </section>
  );
}

interface ResumeProps {
  resume: WaitingApproval | Ruling;
  /** The words of the link to its decision page, where the reader has something to do there. */
  next: string | null;
  children: ReactNode;
}

function Resume({ resume, next, children }: ResumeProps): ReactNode {
  const { job, period } = resume;
  return (
    <article className={clsx(PANEL, "flex flex-wrap items-center justify-between gap-3 p-4")}>
      <div className="min-w-0 space-y-1">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <PeriodHeading job={job} period={period} />
          <StateBadge verdict={resume} jobConfirmed />
        </div>
        {children}
      </div>
      {next && (
        <Link href={decisionPath(job, period)} className={buttonClass({ variant: "primary" })}>
          {next}
        </Link>
      )}
    </article>
  );
}

function Approval({ approval }: { approval: WaitingApproval }): ReactNode {
  const t = useTranslator();
  const { answeredByReader } = approval;
  return (
    <Resume resume={approval} next={answeredByReader ? null : t("handoffs.approvals.open")}>
      <p className="text-sm">{wordResume(t, "handoffs.approvals.from", approval)}</p>
      {answeredByReader && <p className="text-sm text-muted">{t("handoffs.approvals.yours")}</p>}
    </Resume>
  );
}

function Ruled({ ruling }: { ruling: Ruling }): ReactNode {
  const t = useTranslator();
  const { by, declinedFor } = ruling;
  return (
    <Resume resume={ruling} next={t("handoffs.open")}>
      <p className="text-sm wrap-anywhere">
        {declinedFor === null
          ? t("handoffs.rulings.approved", { name: by.name })
          : t("handoffs.rulings.declined", { name: by.name, reason: declinedFor })}
      </p>
    </Resume>
  );
}

export function HandoffsScreen({
  page: { lists, approvals, rulings, otherLeadExists },
}: {
  page: HandoffsPage;
}): ReactNode {
  const t = useTranslator();
  const toApprove = approvals.filter(({ answeredByReader }) => !answeredByReader).length;
  const count = lists.toAccept.total + lists.sentBack.total + lists.toSign.total + toApprove + rulings.length;
  const empty = approvals.length + rulings.length === 0 && HANDOFF_LISTS.every((name) => lists[name].total === 0);
  return (
    <>
      <PageTitle>{count > 0 ? `(${count}) ${t("handoffs.title")}` : t("handoffs.title")}</PageTitle>
      <LiveRefresh />
      <PageHeading title={t("handoffs.heading", { count })} lead={t("handoffs.lead")}>
        <Link href="/shift" className={buttonClass()}>
          <FileText />
          {t("shift.title")}
        </Link>
      </PageHeading>
      {empty && (
        <div className={PANEL}>
          <EmptyState icon={Forward} title={t("handoffs.empty.title")}>
            <p>{t("handoffs.empty.body")}</p>
          </EmptyState>
        </div>
      )}
      <Group title={t("handoffs.rulings.title")} count={rulings.length}>
        {rulings.map((ruling) => (
          <Ruled key={decisionPath(ruling.job, ruling.period)} ruling={ruling} />
        ))}
      </Group>
      <Group title={t("handoffs.approvals.title")} count={approvals.length}>
        {approvals.map((approval) => (
          <Approval key={decisionPath(approval.job, approval.period)} approval={approval} />
        ))}
      </Group>
      {HANDOFF_LISTS.map((name) => {
        const { items, total } = lists[name];
        return (
          <Group key={name} title={t(`handoffs.list.${name}`)} count={total}>
            {items.map((handoff) => (
              <HandoffCard
                key={handoff.id}
                handoff={handoff}
                folded={name === "finished"}
                otherLeadExists={otherLeadExists}
              />
            ))}
            {total > items.length && (
              <p className="text-sm text-muted">{t("handoffs.more", { shown: items.length, total })}</p>
            )}
          </Group>
        );
      })}
    </>
  );
}
