import { z } from "zod";
import { identifier, jobName } from "@/lib/base/fields";

export const byId = z.object({ id: identifier });
export const byJob = z.object({ job: jobName });

/** What a job's host does. A person can do it too, to stand in for one. */
export const FOR_HOSTS = { who: "responder", jobToken: true } as const;
