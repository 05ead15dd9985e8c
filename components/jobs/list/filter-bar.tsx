import { clsx } from "clsx";
import { X } from "lucide-react";
import { useTranslations } from "next-intl";
import { debounce, useQueryStates, type Nullable, type Values } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Options, type Option } from "@/components/ui/fields";
import { PhoneFold } from "@/components/ui/phone-fold";
import { SearchBox } from "@/components/ui/search-box";
import { JOB_SORTS, JOB_STATUSES, type JobList } from "@/lib/protocol/job-list";
import { jobsFilter } from "./jobs-filter";

const TYPING_PAUSE_MS = 250;
const RATE_LIMITS = [100, 99, 95, 90, 50];

type Filter = Values<typeof jobsFilter>;

export interface JobsFilterControl extends Filter {
  loading: boolean;
  isNarrowed: boolean;
  /** Goes back to the first page, unless the change names one. */
  change: (change: Partial<Nullable<Filter>>) => void;
}

export function useJobsFilter(): JobsFilterControl {
  const [loading, startTransition] = useTransition();
  const [filter, setFilter] = useQueryStates(jobsFilter, { shallow: false, startTransition });
  return {
    ...filter,
    loading,
    isNarrowed: [filter.q, filter.tag, filter.owner, filter.status, filter.below].some(Boolean),
    change: (change) =>
      setFilter({ page: null, ...change }, { limitUrlUpdates: change.q ? debounce(TYPING_PAUSE_MS) : undefined }),
  };
}

interface PickerProps {
  label: string;
  value: string | null;
  options: Option[];
  className?: string;
  onChange: (value: string) => void;
}

/** Its first option says what it is for, so it needs no label beside it. */
export function Picker({ label, value, options, className, onChange }: PickerProps): ReactNode {
  return (
    <select
      aria-label={label}
      value={value ?? ""}
      onChange={(event) => onChange(event.target.value)}
      className={clsx("control truncate max-sm:flex-1 max-sm:basis-2/5 sm:w-auto sm:max-w-52", className)}
    >
      <Options options={options} />
    </select>
  );
}

/** The address may hold a value that is not on offer, and the picker still has to show it. */
function including<Value>(offered: Value[], chosen: Value | null): Value[] {
  return chosen && !offered.includes(chosen) ? [chosen, ...offered] : offered;
}

export function FilterBar({ list, filter }: { list: JobList; filter: JobsFilterControl }): ReactNode {
  const t = useTranslations("jobList.filter");
  const asOptions = (texts: string[]): Option[] => texts.map((text) => [text, text]);
  const look = (value: unknown): string => (value ? "border-accent text-accent" : "");
  return (
    <div className="flex flex-wrap items-center gap-2">
      <SearchBox label={t("search")} value={filter.q} onChange={(q) => filter.change({ q })} />
      <PhoneFold inUse={[filter.tag, filter.owner, filter.status, filter.below].some(Boolean)}>
        <Picker
          label={t("tag")}
          value={filter.tag}
          className={look(filter.tag)}
          options={[["", t("anyTag")], ...asOptions(including(list.tags, filter.tag))]}
          onChange={(tag) => filter.change({ tag: tag || null })}
        />
        <Picker
          label={t("owner")}
          value={filter.owner}
          className={look(filter.owner)}
          options={[["", t("anyOwner")], ...asOptions(including(list.owners, filter.owner))]}
          onChange={(owner) => filter.change({ owner: owner || null })}
        />
        <Picker
          label={t("status")}
          value={filter.status}
          className={look(filter.status)}
          options={[
            ["", t("anyStatus")],
            ...JOB_STATUSES.map((status): Option => {
              const [words, count] = [t(`statuses.${status}`), list.counts[status]];
              return [status, count === undefined ? words : t("counted", { words, count })];
            }),
          ]}
          onChange={(status) => filter.change({ status: jobsFilter.status.parse(status) })}
        />
        <Picker
          label={t("rate")}
          value={filter.below ? String(filter.below) : null}
          className={look(filter.below)}
          options={[
            ["", t("anyRate")],
            ...including(RATE_LIMITS, filter.below).map((percent): Option => [
              String(percent),
              t("below", { percent }),
            ]),
          ]}
          onChange={(below) => filter.change({ below: jobsFilter.below.parse(below) })}
        />
        {/* A narrow window has no column headings to sort by. */}
        <Picker
          label={t("sort")}
          value={filter.sort}
          className="lg:hidden"
          options={JOB_SORTS.map((sort) => [sort, t(`sorts.${sort}`)])}
          onChange={(sort) => filter.change({ sort: jobsFilter.sort.parse(sort), desc: null })}
        />
      </PhoneFold>
      {filter.isNarrowed && (
        <Button
          variant="quiet"
          icon={X}
          onClick={() => filter.change({ q: null, tag: null, owner: null, status: null, below: null })}
        >
          {t("clear")}
        </Button>
      )}
    </div>
  );
}
