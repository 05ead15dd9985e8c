import { clsx } from "clsx";
import { Undo2, X } from "lucide-react";
import { useTranslations } from "next-intl";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { PANEL } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import { Link } from "@/components/ui/link";
import { FailureNotice, Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-api";
import { useStatement } from "@/components/ui/use-statement";
import type { JobAction, JobChanges } from "@/lib/protocol/job-changes";
import type { JobList, JobListRow } from "@/lib/protocol/job-list";
import { jobPath } from "@/lib/protocol/links";
import { ActionDialog } from "./action-dialog";
import type { Selection } from "./use-selection";

interface Outcome extends JobChanges {
  action: JobAction | "undo";
}

interface OutcomeProps {
  outcome: Outcome;
  /** The actions that the bar offers now. */
  offered: string;
  onChange: (next?: Outcome) => void;
}

function OutcomeNotice({ outcome, offered, onChange }: OutcomeProps): ReactNode {
  const t = useTranslations("jobList.outcome");
  const word = useStatement();
  const { run, busy, failure } = useAction();
  const { action, changed, unchanged, refused, undo } = outcome;
  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => void frame.current?.scrollIntoView({ block: "nearest" }), [outcome]);
  // The button that had the focus goes once it has nothing left to do.
  useEffect(() => {
    if (document.activeElement === document.body) frame.current?.focus({ preventScroll: true });
  }, [outcome, offered]);

  async function takeBack(): Promise<void> {
    const body = { undo, reason: t("undoReason") };
    onChange({ ...(await callApi<JobChanges>("POST", "/job-changes/undo", body)), action: "undo" });
  }

  const actions = (
    <>
      {undo && (
        <Button icon={Undo2} busy={busy} onClick={() => run(takeBack)}>
          {t("takeBack")}
        </Button>
      )}
      <Button variant="quiet" aria-label={t("dismiss")} onClick={() => onChange()}>
        <X />
      </Button>
    </>
  );
  return (
    <div ref={frame} tabIndex={-1} className="space-y-2 outline-none">
      <Notice
        role="status"
        tone={refused.length > 0 ? "tone-amber" : "tone-blue"}
        title={changed.length > 0 ? t(action, { count: changed.length }) : t("nothing")}
        actions={actions}
      >
        {unchanged.length > 0 && <p>{t("unchanged", { count: unchanged.length })}</p>}
        {refused.length > 0 && <p>{t("refused", { count: refused.length })}</p>}
        <ShortList items={refused} shown={5} className="space-y-1 empty:hidden">
          {({ job, message, statement }) => (
            <li key={job} className="wrap-anywhere">
              <Link href={jobPath(job)} className="link">
                {job}
              </Link>
              : {word(statement ?? message)}
            </li>
          )}
        </ShortList>
      </Notice>
      <FailureNotice failure={failure} />
    </div>
  );
}

/** An action is offered where it could change some selected job. */
const APPLIES: Record<JobAction, (job: JobListRow) => boolean> = {
  confirm: ({ archived, confirmed }) => !archived && !confirmed,
  pause: ({ archived, paused }) => !archived && !paused,
  unpause: ({ archived, paused }) => !archived && paused,
  addTag: () => true,
  removeTag: ({ tags }) => tags.length > 0,
  setOwner: () => true,
  markSafe: ({ archived }) => !archived,
  archive: ({ archived }) => !archived,
  unarchive: ({ archived }) => archived,
};

interface Props {
  list: JobList;
  selection: Selection;
  /** The rows in view are about to be replaced. */
  loading: boolean;
}

export function SelectionBar({ list, selection, loading }: Props): ReactNode {
  const t = useTranslations("jobList.select");
  const [outcome, setOutcome] = useState<Outcome>();
  const { rows, total } = list;
  const { jobs } = selection;
  const isAll = jobs.length === rows.length;
  const actions = (Object.keys(APPLIES) as JobAction[]).filter((action) => jobs.some(APPLIES[action]));
  return (
    <>
      {outcome && <OutcomeNotice outcome={outcome} offered={actions.join()} onChange={setOutcome} />}
      {rows.length > 0 && (
        <div
          role="group"
          aria-label={t("actions")}
          className={clsx(
            PANEL,
            "mb-2 flex min-h-12 flex-wrap items-center gap-x-2 gap-y-1.5 px-4 py-1.5",
            jobs.length > 0 && "sticky top-2 z-20 border-accent!",
          )}
        >
          <label className="flex min-h-8 items-center gap-3 text-sm font-medium">
            <input
              type="checkbox"
              className="size-4 accent-action"
              disabled={loading}
              checked={isAll}
              ref={(box) => void (box && (box.indeterminate = jobs.length > 0 && !isAll))}
              onChange={() => selection.setAll(!isAll)}
            />
            {t(total > rows.length ? "page" : "all", { count: rows.length })}
          </label>
          <span role="status" className="mr-auto text-sm text-muted">
            {jobs.length > 0 && t("count", { count: jobs.length })}
          </span>
          <div className="flex flex-wrap gap-1.5 empty:hidden">
            {actions.map((action) => (
              <ActionDialog
                key={action}
                action={action}
                jobs={jobs}
                known={list}
                onDone={(changes) => setOutcome({ ...changes, action })}
              />
            ))}
          </div>
        </div>
      )}
    </>
  );
}
