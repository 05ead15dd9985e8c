import { z } from "zod";
import { identifier, jobName } from "@/lib/fields";

export const byId = z.object({ id: identifier });
export const byJob = z.object({ job: jobName });
