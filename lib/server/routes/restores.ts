import { finishReview } from "@/lib/access/finish-review";
import { confirmNotepad } from "@/lib/notepad/confirm-notepad";
import { type Route, post } from "@/lib/server/route";
import { byJob } from "./params";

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
