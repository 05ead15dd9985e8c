import { debounce, type Nullable, useQueryStates, type Values } from "nuqs";
import { useTransition } from "react";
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
