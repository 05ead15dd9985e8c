import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { JobBadge } from "@/components/periods/job-badge";
import { PANEL } from "@/components/ui/card";
import { Link } from "@/components/ui/link";
import { decisionPath, jobPath } from "@/lib/protocol/links";
import type { Triage } from "@/lib/protocol/periods";

export function QuietJobs({ triage: { quietJobs, jobs } }: { triage: Triage }): ReactNode {
  const t = useTranslations("triage");
  if (quietJobs.length === 0) return null;
  return (
    <section aria-labelledby="quiet-jobs" className="pt-1">
      <div className="mb-2 flex items-baseline justify-between gap-3">
        <h2 id="quiet-jobs" className="font-semibold">
          {t("quietJobs")} <span className="ml-1 font-normal text-muted">{jobs.quiet}</span>
        </h2>
        <Link href="/jobs" className="link text-sm">
          {t("allJobs")}
        </Link>
      </div>
      <ul className="grid grid-cols-1 gap-2 sm:grid-cols-2 sm:gap-3 lg:grid-cols-4">
        {quietJobs.map(({ job, watched, latest, ...standing }) => (
          <li key={job}>
            <Link
              href={latest?.state === "resuming" ? decisionPath(job, latest.period) : jobPath(job)}
              className={clsx(PANEL, "block h-full px-3 py-2.5 hover:border-edge")}
            >
              <span className="mb-1 block truncate font-medium">{job}</span>
              <span className="flex items-center gap-2">
                <JobBadge latest={latest} {...standing} />
                <span className="truncate text-xs text-muted">{watched ? latest?.period : t("notWatched")}</span>
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </section>
  );
}
