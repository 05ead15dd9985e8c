import type { lifeErrors as english } from "../en/life-errors";
import type { Translation } from "./translation";

export const lifeErrors: Translation<typeof english> = {};
