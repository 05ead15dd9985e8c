import type { health as english } from "../en/health";
import type { Translation } from "../translation";

export const health: Translation<typeof english> = {};
