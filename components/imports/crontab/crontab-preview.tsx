import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { GroundField } from "@/components/jobs/safe-switch";
import { ScheduleWords } from "@/components/jobs/schedule-words";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import type { ApiFailure } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CheckField } from "@/components/ui/fields";
import { Form, type FormValues } from "@/components/ui/form";
import { Notice, FailureNotice } from "@/components/ui/notice";
import { useStatement } from "@/components/ui/use-statement";
import type { CrontabImport, CrontabJob } from "@/lib/protocol/crontab";

export function CrontabProblems({ problems }: Pick<CrontabImport, "problems">): ReactNode {
  const t = useTranslations("crontab");
  const word = useStatement();
  if (problems.length === 0) return null;
  return (
    <Notice role="alert" tone="tone-red" title={t("preview.problems", { count: problems.length })}>
      {problems.map(({ line, code, detailStatement }) => (
        <p key={line}>
          <span className="font-medium">{t("preview.line", { line: String(line) })}: </span>
          {t(`problem.${code}`)} {detailStatement && word(detailStatement)}
        </p>
      ))}
    </Notice>
  );
}

export function CrontabNotes({ notes }: Pick<CrontabImport, "notes">): ReactNode {
  const t = useTranslations("crontab");
  if (notes.length === 0) return null;
  return (
    <Notice tone="tone-amber" title={t("preview.notes")}>
      {notes.map(({ code, lines }) => (
        <p key={code}>
          {lines.length > 0 && (
            <span className="font-medium">
              {t("preview.lines", { count: lines.length, lines: lines.join(", ") })}:{" "}
            </span>
          )}
          {t(`note.${code}`)}
        </p>
      ))}
    </Notice>
  );
}

interface RowProps {
  job: CrontabJob;
  isRefused: boolean;
  isSafe: boolean;
  onSafe: (isSafe: boolean) => void;
}

function JobRow({ job, isRefused, isSafe, onSafe }: RowProps): ReactNode {
  const t = useTranslations("crontab.preview");
  const line = String(job.line);
  return (
    <li className="grid grid-cols-1 gap-x-5 gap-y-2 px-4 py-3 text-sm md:grid-cols-[18rem_minmax(0,1fr)_auto]">
      {job.renamable ? (
        <div className="space-y-1">
          <input
            className="control w-full"
            aria-label={t("name", { line })}
            aria-invalid={isRefused}
            name={line}
            defaultValue={job.name}
            maxLength={200}
            autoComplete="off"
            required
          />
          {isRefused && (
            <p role="alert" className="tone-red text-xs text-tone">
              {t("otherName")}
            </p>
          )}
        </div>
      ) : (
        <p className="font-medium wrap-anywhere">{job.name}</p>
      )}
      <div className="space-y-1">
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <Badge tone={job.status === "new" ? "tone-blue" : "tone-gray"}>{t(`status.${job.status}`)}</Badge>
          <span className="text-muted">{t("line", { line })}</span>
          {job.schedule ? <ScheduleWords schedule={job.schedule} /> : <span>{t("atBoot")}</span>}
          {job.user && <span className="text-muted">{t("user", { user: job.user })}</span>}
        </p>
        <p className="font-mono text-xs wrap-anywhere text-muted">{job.command}</p>
      </div>
      {job.status === "new" && (
        <CheckField
          label={t("safe")}
          aria-label={t("safeLine", { line })}
          className="md:pt-1.5"
          checked={isSafe}
          onChange={(event) => onSafe(event.target.checked)}
        />
      )}
    </li>
  );
}

interface Props {
  answer: CrontabImport;
  busy: boolean;
  failure: ApiFailure | null;
  /** Both are by line. */
  onSubmit: (choices: { names: FormValues; safeToRunAgain: FormValues }) => void;
}

export function CrontabPreview({ answer: { jobs, problems, notes }, busy, failure, onSubmit }: Props): ReactNode {
  const t = useTranslations("crontab.preview");
  const refused = jobs.filter(({ line }) => failure?.errors.some(({ path }) => path === `names.${line}`));
  const newLines = jobs.filter(({ status }) => status === "new").map(({ line }) => line);
  const [ticked, setTicked] = useState<number[]>([]);
  const safe = newLines.filter((line) => ticked.includes(line));
  const allSafe = newLines.length > 1 && (
    <CheckField
      label={t("allSafe")}
      checked={safe.length === newLines.length}
      onChange={(event) => setTicked(event.target.checked ? newLines : [])}
    />
  );
  return (
    <Form
      className="space-y-3"
      onSubmit={({ ground, ...names }) =>
        onSubmit({ names, safeToRunAgain: Object.fromEntries(safe.map((line) => [line, ground])) })
      }
    >
      <CrontabProblems problems={problems} />
      <Card flush title={t("title", { count: jobs.length })} aside={allSafe}>
        {jobs.length === 0 ? (
          <p className="px-4 pb-4 text-sm text-muted">{t("empty")}</p>
        ) : (
          <ul className="divide-y divide-line border-t border-line">
            {jobs.map((job) => (
              <JobRow
                key={job.line}
                job={job}
                isRefused={refused.includes(job)}
                isSafe={safe.includes(job.line)}
                onSafe={(isSafe) => setTicked(isSafe ? [...safe, job.line] : safe.filter((line) => line !== job.line))}
              />
            ))}
          </ul>
        )}
      </Card>
      {safe.length > 0 && (
        <Card title={t("safeTitle", { count: safe.length })}>
          <p className="mb-3 text-sm text-muted">{t("safeLead")}</p>
          <GroundField />
        </Card>
      )}
      <CrontabNotes notes={notes} />
      <FailureNotice failure={refused.length > 0 ? null : failure} />
      {jobs.length > 0 && (
        <div className="flex flex-wrap items-center justify-between gap-3">
          <p className={refused.length > 0 ? "tone-red text-sm text-tone" : "text-sm text-muted"}>
            {t(refused.length > 0 ? "notCreated" : "overlap")}
          </p>
          <Button type="submit" variant="primary" size="large" busy={busy}>
            {t("submit", { count: newLines.length })}
          </Button>
        </div>
      )}
    </Form>
  );
}
