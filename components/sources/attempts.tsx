import { SquareTerminal } from "lucide-react";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { useDecisionPage } from "@/components/periods/decision-context";
import { useConnectors } from "@/components/shell/connectors";
import { useHasRole } from "@/components/shell/current-user";
import { ActionButton } from "@/components/ui/action-button";
import { Badge, type Tone } from "@/components/ui/badge";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Disclosure, ShortList } from "@/components/ui/disclosure";
import { LastLines } from "@/components/ui/last-lines";
import { Notice } from "@/components/ui/notice";
import { Time, useDuration } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import { textOf } from "@/lib/base/statement";
import type { AttemptEvidence, AttemptPart, JobEvidence, LastLines as Lines } from "@/lib/protocol/attempts";
import type { JobSource } from "@/lib/protocol/sources";
import { JobWarnings, OpenThere, isLink, useSystemTitle } from "./job-warnings";

const PARTS_SHOWN = 8;
const LONGEST_BESIDE_NAME = 30;
/** None is green: the system's word is not proof. */
const TONES: Record<AttemptPart["tone"], Tone> = {
  failed: "tone-red",
  running: "tone-blue",
  succeeded: "tone-gray",
  idle: "tone-gray",
};

function PartRow({ part }: { part: AttemptPart }): ReactNode {
  const { name, stage, state, tone, startedAt, endedAt, detail, output, url } = part;
  const [duration, word] = [useDuration(), useStatement()];
  const said = detail && word(detail);
  const isBrief = !!said && said.length <= LONGEST_BESIDE_NAME;
  return (
    <li className="space-y-1 px-3 py-2">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <Badge tone={TONES[tone]} hollow={tone === "idle"}>
          {state}
        </Badge>
        <span className="min-w-0 font-medium wrap-anywhere">
          {stage && stage !== name && <span className="font-normal text-muted">{stage} / </span>}
          {isLink(url) ? (
            <a href={url} target="_blank" rel="noreferrer" className="link underline">
              {name}
            </a>
          ) : (
            name
          )}
        </span>
        {isBrief && <span className="text-muted">{said}</span>}
        <span className="ml-auto flex flex-wrap gap-x-2.5 text-xs text-muted empty:hidden">
          {startedAt && <Time at={startedAt} withSeconds />}
          {startedAt && endedAt && (
            <span>{duration(Math.max(0, Date.parse(endedAt) - Date.parse(startedAt)) / 1000)}</span>
          )}
        </span>
      </div>
      {said && !isBrief && <p className="wrap-anywhere text-muted">{said}</p>}
      {output && <p className="line-clamp-6 font-mono text-xs wrap-anywhere whitespace-pre-wrap">{output}</p>}
    </li>
  );
}

function FetchLines({ kind, runId }: { kind: string; runId: string }): ReactNode {
  const t = useTranslations("attempts.lines");
  const { job, decision } = useDecisionPage();
  const system = useSystemTitle(kind);
  const [parts, setParts] = useState<Lines[]>();
  async function ask(): Promise<void> {
    const key = { job: job.name, period: decision.period, runId };
    setParts((await callApi<{ parts: Lines[] }>("POST", "/source-output", key)).parts);
  }
  if (!useHasRole("responder")) return <p className="text-muted">{t("needsResponder")}</p>;
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <ActionButton size="small" action={ask}>
          <SquareTerminal className="size-3.5" />
          {t(parts ? "again" : "show")}
        </ActionButton>
        <p role="status" className="min-w-0 flex-1 basis-60 text-xs text-muted">
          {t(!parts ? "onRequest" : parts.length > 0 ? "fetched" : "nothing", { system })}
        </p>
      </div>
      {parts?.map(({ name, text }, position) => (
        <div key={position}>
          <p className="mb-1 text-xs font-medium wrap-anywhere">{name}</p>
          {text ? (
            <LastLines text={text} />
          ) : (
            <p className="text-muted">{t(text === null ? "gone" : "empty", { system })}</p>
          )}
        </div>
      ))}
    </>
  );
}

interface AttemptProps {
  kind: string;
  runId: string;
  startedAt: string | null;
  attempt: AttemptEvidence;
}

const hasFailed = (part: AttemptPart): boolean => part.tone === "failed";

function AttemptName({ startedAt, attempt: { name, parts }, folded }: AttemptProps & { folded?: boolean }): ReactNode {
  const failed = folded && parts?.find(hasFailed);
  return (
    <>
      {failed && <Badge tone={TONES.failed}>{failed.state}</Badge>}
      <span className="min-w-0 wrap-anywhere">{name}</span>
      {startedAt && (
        <span className="text-xs font-normal text-muted">
          <Time at={startedAt} withSeconds />
        </span>
      )}
    </>
  );
}

function AttemptBody({ kind, runId, attempt: { parts, notes = [], command } }: AttemptProps): ReactNode {
  const t = useTranslations("attempts");
  const word = useStatement();
  const canFetch = useConnectors()(kind)?.hasLastLines;
  const all = parts ?? [];
  // In a long list, what failed must not be out of sight.
  const listed = all.length > PARTS_SHOWN ? [...all].sort((a, b) => Number(hasFailed(b)) - Number(hasFailed(a))) : all;
  return (
    <>
      {notes.map((note) => (
        <p key={textOf(note)} className="wrap-anywhere">
          {word(note)}
        </p>
      ))}
      {parts === null && <p className="text-muted">{t("expired")}</p>}
      {listed.length > 0 && (
        <div>
          <ShortList
            items={[...listed.entries()]}
            shown={PARTS_SHOWN}
            className="divide-y divide-line rounded-lg border border-line"
          >
            {([position, part]) => <PartRow key={position} part={part} />}
          </ShortList>
        </div>
      )}
      {canFetch && all.some(({ tone }) => tone === "failed" || tone === "running") && (
        <FetchLines kind={kind} runId={runId} />
      )}
      {command && <CodeBlock label={t("command")} text={command} />}
    </>
  );
}

/** On the decision page, for every connector that gives evidence with its records. The latest attempt is open. */
export function Attempts({ source }: { source: JobSource }): ReactNode {
  const t = useTranslations("attempts");
  const { job, decision } = useDecisionPage();
  const { kind, unlisted } = source;
  const system = useSystemTitle(kind);
  const evidence = source.evidence.job as JobEvidence | null;
  if (!evidence) return null;
  const { warnings, retries, notStarting, cannotResume } = evidence;
  const [latest, ...earlier] = decision.runs
    .flatMap(({ runId, startedAt }): AttemptProps[] => {
      const attempt = source.evidence.runs[runId] as AttemptEvidence | undefined;
      return attempt ? [{ kind, runId, startedAt, attempt }] : [];
    })
    .reverse();
  return (
    <Card
      title={t("title", { system })}
      className="max-sm:pt-1.5"
      aside={<OpenThere kind={kind} url={latest?.attempt.url ?? evidence.url} />}
    >
      <div className="space-y-3 text-sm">
        <JobWarnings kind={kind} evidence={{ warnings: [], notStarting, cannotResume }} unlisted={unlisted} />
        {latest?.attempt.willRetry && !unlisted && (
          <Notice tone="tone-blue" title={t("willRetry.title", { system })}>
            {t("willRetry.body")}
          </Notice>
        )}
        {latest && (
          <h3 className="flex flex-wrap items-baseline gap-x-2.5 font-medium">
            <AttemptName {...latest} />
          </h3>
        )}
        {latest ? (
          <AttemptBody key={latest.runId} {...latest} />
        ) : (
          <p className="text-muted">{t("none", { system })}</p>
        )}
        {earlier.length > 0 && (
          <div className="border-t border-line pt-2">
            <h3 className="text-xs font-medium text-muted">{t("earlier")}</h3>
            {earlier.map((each) => (
              <Disclosure key={each.runId} summary={<AttemptName {...each} folded />}>
                <AttemptBody {...each} />
                <OpenThere kind={kind} url={each.attempt.url} />
              </Disclosure>
            ))}
          </div>
        )}
        {!unlisted && <JobWarnings kind={kind} evidence={{ warnings, retries }} stages={job.stages} />}
      </div>
    </Card>
  );
}
