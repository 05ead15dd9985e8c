import type { jobList as english } from "../en/job-list";
import type { Translation } from "./translation";

export const jobList: Translation<typeof english> = {};
