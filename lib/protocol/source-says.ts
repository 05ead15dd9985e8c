import { statements } from "@/lib/base/statement";
import { sourceReports } from "@/lib/i18n/en/source-reports";

export const sourceSays = statements("hostSays.source", sourceReports);
