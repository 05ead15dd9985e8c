import type { github as english } from "../en/github";
import type { Translation } from "./translation";

export const github: Translation<typeof english> = {};
