import type { hostSays as english } from "../en/host-says";
import type { Translation } from "./translation";

export const hostSays: Translation<typeof english> = {};
