import type { attempts as english } from "../en/attempts";
import type { Translation } from "./translation";

export const attempts: Translation<typeof english> = {};
