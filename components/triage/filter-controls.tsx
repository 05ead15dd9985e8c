import { clsx } from "clsx";
import { debounce, useQueryStates, type Nullable, type Values } from "nuqs";
import { useTransition, type ReactNode } from "react";
import { STATE_LOOKS } from "@/components/periods/state-look";
import { useGroupWord } from "@/components/periods/use-group-word";
import { PANEL } from "@/components/ui/card";
import { useTranslator } from "@/components/ui/preferences-context";
import type { Triage } from "@/lib/protocol/periods";
import { STOPPED_STATES } from "@/lib/rules/decision/types";
import { triageFilter } from "./triage-filter";

const TYPING_PAUSE_MS = 250;

type Filter = Values<typeof triageFilter>;

export interface TriageFilterControl extends Filter {
  loading: boolean;
  /** Goes back to the first page, unless the change names one. */
  change: (change: Partial<Nullable<Filter>>) => void;
}

export function useTriageFilter(): TriageFilterControl {
  const [loading, startTransition] = useTransition();
  const [filter, setFilter] = useQueryStates(triageFilter, { shallow: false, startTransition });
  return {
    ...filter,
    loading,
    change: (change) =>
      setFilter({ page: null, ...change }, { limitUrlUpdates: change.q ? debounce(TYPING_PAUSE_MS) : undefined }),
  };
}

export function StateCounts({
  triage: { counts, rows },
  filter,
}: {
  triage: Triage;
  filter: TriageFilterControl;
}): ReactNode {
  const t = useTranslator();
  const groupWord = useGroupWord();
  const anyFailed = rows.some(({ reason }) => reason === "failed");
  return (
    <div role="group" aria-label={t("triage.filterByState")} className="grid grid-cols-2 gap-2 sm:gap-3 lg:grid-cols-4">
      {STOPPED_STATES.map((state) => {
        const { icon: Icon, tone } = STATE_LOOKS[state];
        const chosen = filter.state.includes(state);
        return (
          <button
            key={state}
            type="button"
            aria-pressed={chosen}
            onClick={() =>
              filter.change({
                state: chosen ? filter.state.filter((other) => other !== state) : [...filter.state, state],
              })
            }
            className={clsx(
              PANEL,
              counts[state] > 0 ? tone : "tone-gray",
              "flex items-center min-h-12 gap-2 px-3 py-1.5 text-left hover:border-edge aria-pressed:border-tone aria-pressed:bg-tone-soft aria-pressed:ring-1 aria-pressed:ring-tone sm:gap-2.5 sm:px-4",
            )}
          >
            <Icon className="text-tone sm:size-5" />
            <span className="text-lg font-semibold tabular-nums sm:text-xl">
              {counts[state].toLocaleString(t.locale)}
            </span>{" "}
            <span className="min-w-0 text-xs [word-break:auto-phrase] text-muted sm:text-sm">
              {groupWord(state, anyFailed)}
            </span>
          </button>
        );
      })}
    </div>
  );
}
