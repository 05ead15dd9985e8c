import type { calendars as english } from "../en/calendars";
import type { Translation } from "../translation";

export const calendars: Translation<typeof english> = {};
