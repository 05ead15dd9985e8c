import type { jobLife as english } from "../en/job-life";
import type { Translation } from "./translation";

export const jobLife: Translation<typeof english> = {};
