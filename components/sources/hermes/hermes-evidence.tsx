import { Hourglass, Send } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useHasRole } from "@/components/shell/current-user";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure } from "@/components/ui/disclosure";
import { Mono } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { Time, useFormatTime } from "@/components/ui/time";
import type { NotepadEntry } from "@/lib/protocol/hermes/sync-schema";
import type { AttemptEvidence, JobEvidence } from "@/lib/protocol/hermes/views";
import { mainRun } from "@/lib/protocol/periods";
import type { JobSource } from "@/lib/protocol/sources";
import { DoctorHint, Incidents } from "./job-hints";
import { LedgerEntry } from "./ledger-entry";

function SavedOutput({ attempt }: { attempt: AttemptEvidence | undefined }): ReactNode {
  const t = useTranslations("hermes.output");
  const output = attempt?.output;
  if (attempt?.expired) return <p className="text-muted">{t("expired")}</p>;
  if (!output) return <p className="text-muted">{t(!attempt ? "noAttempt" : attempt.alive ? "notYet" : "none")}</p>;
  return (
    <>
      {output.silent && <p>{t("silent")}</p>}
      {output.text && (
        // The copy button inside it lets a keyboard scroll it.
        <div className="max-h-80 overflow-y-auto rounded-lg">
          <CodeBlock label={t("saved")} text={output.text} />
        </div>
      )}
      {output.cut && <p className="font-medium">{t("cut")}</p>}
      <p className="text-muted">
        <Mono>{output.file}</Mono>
      </p>
    </>
  );
}

const MOST_SHOWN = 4;

function Entries({ entries }: { entries: NotepadEntry[] }): ReactNode {
  return (
    <dl className="space-y-2 wrap-anywhere">
      {entries.map(({ key, value, updatedAt }) => (
        <div key={key}>
          <dt className="font-mono text-xs text-muted">{key}</dt>
          <dd className="line-clamp-6 whitespace-pre-wrap">{value}</dd>
          {updatedAt && (
            <dd className="text-xs text-muted">
              <Time at={updatedAt} />
            </dd>
          )}
        </div>
      ))}
    </dl>
  );
}

function NotepadNow({ entries }: { entries: NotepadEntry[] | null }): ReactNode {
  const t = useTranslations("hermes.notepad");
  if (!entries?.length) return <p className="text-muted">{t(entries ? "empty" : "unread")}</p>;
  return (
    <>
      <Entries entries={entries.slice(0, MOST_SHOWN)} />
      {entries.length > MOST_SHOWN && (
        <Disclosure summary={t("more", { count: entries.length - MOST_SHOWN })}>
          <Entries entries={entries.slice(MOST_SHOWN)} />
        </Disclosure>
      )}
      <p className="text-xs text-muted">{t("now")}</p>
    </>
  );
}

function Column({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={title} className="min-w-0 space-y-2">
      <h3 className="border-b border-line pb-1 text-xs font-semibold text-muted">{title}</h3>
      {children}
    </div>
  );
}

function DeliveryAdvice({ job, attempt }: { job: JobEvidence; attempt: AttemptEvidence | undefined }): ReactNode {
  const t = useTranslations("hermes");
  const queued = attempt?.deliveryOutcome === "queued";
  const advice = queued ? "queued" : "send";
  return (
    <Notice tone="tone-amber" icon={queued ? Hourglass : Send} title={t(`${advice}.title`)}>
      <p className="wrap-anywhere">{t(`${advice}.body`, { target: job.deliver ?? t("send.target") })}</p>
      {!queued && attempt?.output && <p className="text-xs text-muted">{t("send.masked", { host: job.host })}</p>}
    </Notice>
  );
}

export function HermesEvidence({ source: { evidence } }: { source: JobSource }): ReactNode {
  const t = useTranslations("hermes");
  const { decision } = useDecisionPage();
  const canRead = useHasRole("responder");
  const formatTime = useFormatTime();
  const job = evidence.job as JobEvidence | null;
  if (!job) return null;
  const attempts = decision.runs.flatMap(({ runId }) => (evidence.runs[runId] as AttemptEvidence | undefined) ?? []);
  const main = attempts.find(({ id }) => id === mainRun(decision)?.runId) ?? attempts.at(-1);
  const others = attempts.filter((attempt) => attempt !== main).reverse();
  const retry = job.pendingRetry;
  const withheld = <p className="text-muted">{t("forResponders")}</p>;
  return (
    <Card title={t("title")} aside={<Mono>{`${job.profile} / ${job.id}`}</Mono>}>
      <div className="@container space-y-3 text-sm">
        {decision.state === "saved_not_notified" && <DeliveryAdvice job={job} attempt={main} />}
        {retry && attempts.some(({ id }) => id === retry.of) && (
          <Notice tone="tone-amber" icon={Hourglass} title={t("rerun.title", { time: formatTime(retry.at) })}>
            {t("rerun.body")}
          </Notice>
        )}
        <div className="grid gap-4 @lg:grid-cols-[minmax(0,4fr)_minmax(0,5fr)_minmax(0,3fr)]">
          <Column title={t("ledger.title")}>
            {main ? <LedgerEntry attempt={main} /> : <p className="text-muted">{t("ledger.none")}</p>}
            {others.map((attempt) => (
              <div key={attempt.id} className="border-t border-line pt-2">
                <LedgerEntry attempt={attempt} />
              </div>
            ))}
          </Column>
          <Column title={t("output.title")}>{canRead ? <SavedOutput attempt={main} /> : withheld}</Column>
          <Column title={t("notepad.title")}>{canRead ? <NotepadNow entries={job.notepad} /> : withheld}</Column>
        </div>
        <Incidents incidents={job.incidents} />
        {job.listed ? <DoctorHint findings={job.findings} /> : <p className="text-muted">{t("unlisted")}</p>}
      </div>
    </Card>
  );
}
