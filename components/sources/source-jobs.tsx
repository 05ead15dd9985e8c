import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import { Link } from "@/components/ui/link";
import type { JobEvidence, SourceJobs as Listed } from "@/lib/protocol/attempts";
import { jobPath } from "@/lib/protocol/links";
import type { JobSource, PolledSourceView } from "@/lib/protocol/sources";
import type { Stage } from "@/lib/rules/decision/stages";
import { JobWarnings, OpenThere } from "./job-warnings";
import { SourceNotice } from "./source-state";

const JOBS_SHOWN = 50;

/** On a source's own page. The jobs that need a look come first. */
export function SourceJobs({ source }: { source: PolledSourceView }): ReactNode {
  const t = useTranslations("attempts");
  const { kind, jobs } = source as PolledSourceView & Listed;
  const isQuiet = ({ unlisted, notStarting, cannotResume, warnings }: Listed["jobs"][number]): number =>
    Number(!unlisted && !notStarting && !cannotResume && warnings.length === 0);
  return (
    <Card title={t("jobs")}>
      {jobs.length === 0 && <p className="text-sm text-muted">{t("noJobs")}</p>}
      <ShortList items={[...jobs].sort((a, b) => isQuiet(a) - isQuiet(b))} shown={JOBS_SHOWN}>
        {({ name, url, unlisted, ...evidence }) => (
          <li key={name} className="space-y-2 border-t border-line py-2.5 text-sm last:pb-0">
            <div className="flex flex-wrap items-center justify-between gap-2">
              <Link href={jobPath(name)} className="link min-w-0 font-medium wrap-anywhere underline">
                {name}
              </Link>
              <OpenThere kind={kind} url={url} />
            </div>
            <JobWarnings {...{ kind, evidence, unlisted }} />
          </li>
        )}
      </ShortList>
    </Card>
  );
}

/** On a job's page. */
export function JobAtSource({ source, stages }: { source: JobSource; stages: Stage[] }): ReactNode {
  const { kind, unlisted } = source;
  // A connector that draws its own evidence keeps it in a shape of its own.
  const evidence = source.evidence.job as Partial<JobEvidence> | null;
  return (
    <div className="mb-3 space-y-2">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2 *:first:grow">
        <SourceNotice source={source} />
        <OpenThere kind={kind} url={evidence?.url} />
      </div>
      {evidence?.warnings && <JobWarnings {...{ kind, unlisted, stages }} evidence={evidence as JobEvidence} />}
    </div>
  );
}
