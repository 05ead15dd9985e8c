import { statements } from "@/lib/base/statement";
import { drillResults } from "@/lib/i18n/en/drill-results";

export const drillSays = statements("hostSays.drill", drillResults);
