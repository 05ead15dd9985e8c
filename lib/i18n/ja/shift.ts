import type { shift as english } from "../en/shift";
import type { Translation } from "../translation";

export const shift: Translation<typeof english> = {};
