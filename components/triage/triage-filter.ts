import { createLoader, parseAsArrayOf, parseAsBoolean, parseAsIsoDateTime, parseAsStringLiteral } from "nuqs/server";
import { parseAsPage, parseAsText } from "@/components/ui/list-params";
import { STOPPED_STATES } from "@/lib/rules/decision/types";

export const SORTS = ["worst", "job", "state", "age"] as const;

/** All that narrows or orders the list lives in the address, so a view can be shared. */
export const triageFilter = {
  q: parseAsText.withDefault(""),
  state: parseAsArrayOf(parseAsStringLiteral(STOPPED_STATES)).withDefault([]),
  from: parseAsIsoDateTime,
  job: parseAsText,
  tag: parseAsText,
  sort: parseAsStringLiteral(SORTS).withDefault("worst"),
  desc: parseAsBoolean.withDefault(false),
  page: parseAsPage,
};

export const loadTriageFilter = createLoader(triageFilter);
