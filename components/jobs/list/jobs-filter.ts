import { createLoader, createParser, parseAsBoolean, parseAsNumberLiteral, parseAsStringLiteral } from "nuqs/server";
import { parseAsPage, parseAsText } from "@/components/ui/list-params";
import { JOB_SORTS, JOB_STATUSES, PAGE_SIZES } from "@/lib/protocol/job-list";

const parseAsPercentage = createParser({
  parse: (text) => (Number(text) > 0 && Number(text) <= 100 ? Number(text) : null),
  serialize: String,
});

/** All that narrows or orders the list lives in the address, so a view can be shared. */
export const jobsFilter = {
  q: parseAsText.withDefault(""),
  tag: parseAsText,
  owner: parseAsText,
  status: parseAsStringLiteral(JOB_STATUSES),
  below: parseAsPercentage,
  sort: parseAsStringLiteral(JOB_SORTS).withDefault("job"),
  desc: parseAsBoolean.withDefault(false),
  page: parseAsPage,
  size: parseAsNumberLiteral(PAGE_SIZES).withDefault(PAGE_SIZES[0]),
};

export const loadJobsFilter = createLoader(jobsFilter);
