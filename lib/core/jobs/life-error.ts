import { statements } from "@/lib/base/statement";
import { lifeErrors } from "@/lib/i18n/en/life-errors";

export const lifeError = statements("lifeErrors", lifeErrors);
