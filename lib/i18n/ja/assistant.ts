import type { assistant as english } from "../en/assistant";
import type { Translation } from "./translation";

export const assistant: Translation<typeof english> = {};
