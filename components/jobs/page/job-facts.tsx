import { BookOpen } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { withQuery } from "@/components/ui/call-api";
import { Link } from "@/components/ui/link";
import type { JobView } from "@/lib/protocol/jobs";

/** Under the job's name: whose it is, and how else it is known. */
export function JobFacts({ job }: { job: JobView }): ReactNode {
  const t = useTranslations("jobLife.facts");
  const { owner, runbook, tags } = job;
  const formerNames = job.formerNames.filter((name) => name !== job.name);
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 pt-1 empty:hidden">
      {owner && (
        <span className="wrap-anywhere">
          {t("owner")}{" "}
          <Link href={withQuery("/jobs", { owner })} className="link">
            {owner}
          </Link>
        </span>
      )}
      {runbook && (
        <a href={runbook} target="_blank" rel="noreferrer" className="link inline-flex min-h-6 items-center gap-1">
          <BookOpen />
          {t("runbook")}
        </a>
      )}
      {tags.length > 0 && (
        <ul className="flex min-w-0 flex-wrap gap-1">
          {tags.map((tag, index) => (
            <li key={index} className="min-w-0">
              <Link
                href={withQuery("/jobs", { tag })}
                className="block min-w-6 truncate rounded-full border border-line bg-surface px-2 text-xs/6 text-ink hover:border-edge"
              >
                {tag}
              </Link>
            </li>
          ))}
        </ul>
      )}
      {formerNames.length > 0 && (
        <p className="w-full wrap-anywhere">{t("formerly", { names: formerNames.join(", ") })}</p>
      )}
    </div>
  );
}
