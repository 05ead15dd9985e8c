import { createLoader, parseAsBoolean } from "nuqs/server";
import { rangeParams } from "@/components/figures/range-params";
import { parseAsPage } from "@/components/ui/list-params";

export const historyParams = { ...rangeParams, stopped: parseAsBoolean.withDefault(false), page: parseAsPage };

export const loadHistoryParams = createLoader(historyParams);
