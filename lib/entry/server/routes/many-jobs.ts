import { jobChangeInput } from "@/lib/features/jobs/bulk-actions";
import { changeManyJobs, undoInput, undoJobChanges } from "@/lib/features/jobs/change-many";
import { post, type Route } from "@/lib/platform/http/route";

export const manyJobRoutes: Route[] = [
  post(
    "/api/v1/job-changes",
    { summary: "Make one change to many jobs", who: "responder", body: jobChangeInput },
    ({ actor, body, now }) => changeManyJobs(actor, body, now),
  ),
  post(
    "/api/v1/job-changes/undo",
    { summary: "Undo a change to many jobs", who: "responder", body: undoInput, verbatim: ["undo"] },
    ({ actor, body, now }) => undoJobChanges(actor, body, now),
  ),
];
