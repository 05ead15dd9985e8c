import type { importErrors as english } from "../en/import-errors";
import type { Translation } from "./translation";

export const importErrors: Translation<typeof english> = {};
