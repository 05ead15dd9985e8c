import { statements } from "@/lib/base/statement";
import { importErrors } from "@/lib/i18n/en/import-errors";

export const say = statements("importErrors.storing", importErrors.storing);
