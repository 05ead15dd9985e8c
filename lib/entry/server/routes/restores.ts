import { confirmNotepad } from "@/lib/core/notepad/notepad-hold";
import { finishReview } from "@/lib/platform/access/finish-review";
import { post, byJob, type Route } from "@/lib/platform/http/route";

export const restoreRoutes: Route[] = [
  post(
    "/api/v1/access-review",
    { summary: "Unlock the people and tokens that a restore has locked", who: "admin" },
    ({ actor, now }) => finishReview(actor, now),
  ),
  post(
    "/api/v1/jobs/{job}/notepad/confirm",
    { summary: "Confirm a restored notepad, so that its job starts again", who: "responder", params: byJob },
    ({ actor, params, now }) => confirmNotepad(actor, params.job, now),
  ),
];
