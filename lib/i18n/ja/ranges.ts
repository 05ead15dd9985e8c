import type { ranges as english } from "../en/ranges";
import type { Translation } from "./translation";

export const ranges: Translation<typeof english> = {};
