import type { alerts as english } from "../en/alerts";
import type { Translation } from "../translation";

export const alerts: Translation<typeof english> = {};
