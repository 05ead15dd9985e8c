import type { handoffs as english } from "../en/handoffs";
import type { Translation } from "../translation";

export const handoffs: Translation<typeof english> = {};
