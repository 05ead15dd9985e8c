import { createLoader } from "nuqs/server";
import { parseAsPage, parseAsText } from "@/components/ui/list-params";

export const jobsFilter = { q: parseAsText.withDefault(""), page: parseAsPage };

export const loadJobsFilter = createLoader(jobsFilter);
