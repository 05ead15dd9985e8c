import type { kubernetes as english } from "../en/kubernetes";
import type { Translation } from "./translation";

export const kubernetes: Translation<typeof english> = {};
