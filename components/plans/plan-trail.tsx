import { ChevronRight } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { jobPath } from "@/lib/protocol/links";

/** The way from a plan to the other plans, and to the job that it begins with. */
export function PlanTrail({ job }: { job: string }): ReactNode {
  const t = useTranslations();
  return (
    <nav
      aria-label={t("decision.breadcrumb")}
      className="mb-1.5 flex flex-wrap items-center gap-x-1 text-sm text-muted"
    >
      <Link href="/plans" className="py-0.5 hover:text-ink hover:underline">
        {t("plans.list.title")}
      </Link>
      <ChevronRight className="size-3.5" />
      <Link href={jobPath(job)} className="min-w-0 py-0.5 font-medium text-ink hover:underline">
        {job}
      </Link>
    </nav>
  );
}
