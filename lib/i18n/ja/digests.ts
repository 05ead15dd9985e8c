import type { digests as english } from "../en/digests";
import type { Translation } from "../translation";

export const digests: Translation<typeof english> = {};
