import { Moon, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { TagSelect } from "@/components/periods/tag-filter";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { PhoneFold } from "@/components/ui/phone-fold";
import { SearchBox } from "@/components/ui/search-box";
import { useNow, useFormatTime } from "@/components/ui/time";
import type { TriageFilterControl } from "./filter-controls";
import { SkipManyDialog } from "./skip-many-dialog";

const EVENING_HOUR = 18;

/** "Last night" begins at 18:00 yesterday, by the reader's own clock. */
function lastEvening(now: number): Date {
  const today = new Date(now);
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() - 1, EVENING_HOUR);
}

function AppliedFilter({ onRemove, children }: { onRemove: () => void; children: string }): ReactNode {
  const t = useTranslations("triage");
  return (
    <Button onClick={onRemove} className="border-accent! text-accent">
      <span className="sr-only">{t("removeFilter")}</span>
      <span className="truncate">{children}</span>
      <X className="size-3.5" />
    </Button>
  );
}

export function TriageToolbar({ filter, tags }: { filter: TriageFilterControl; tags: string[] }): ReactNode {
  const t = useTranslations("triage");
  const now = useNow();
  const formatTime = useFormatTime();
  const canSkip = useHasRole("responder");
  return (
    <div className="flex flex-wrap items-center gap-2 max-sm:*:first:basis-full">
      <SearchBox label={t("search")} value={filter.q} onChange={(q) => filter.change({ q })} />
      <PhoneFold inUse={!!(filter.tag || filter.from || filter.job) || filter.sort !== "worst"}>
        <TagSelect tags={tags} value={filter.tag} onChange={(tag) => filter.change({ tag })} />
        {filter.from ? (
          <AppliedFilter onRemove={() => filter.change({ from: null })}>
            {t("since", { time: formatTime(filter.from.getTime()) })}
          </AppliedFilter>
        ) : (
          <Button icon={Moon} onClick={() => filter.change({ from: lastEvening(now) })}>
            {t("lastNight")}
          </Button>
        )}
        {filter.job && (
          <AppliedFilter onRemove={() => filter.change({ job: null })}>
            {t("onlyJob", { job: filter.job })}
          </AppliedFilter>
        )}
        {filter.sort !== "worst" && (
          <AppliedFilter onRemove={() => filter.change({ sort: null, desc: null })}>
            {t("sortedBy", { column: t(`column.${filter.sort}`) })}
          </AppliedFilter>
        )}
      </PhoneFold>
      {canSkip && (
        <div className="ml-auto">
          <SkipManyDialog view={filter} />
        </div>
      )}
    </div>
  );
}
