import { cancelInput } from "@/lib/core/orders/cancel-order";
import { previewContinuation, previewPlan, previewQuery } from "@/lib/features/plans/preview-plan";
import { listPlans, readPlan } from "@/lib/features/plans/read-plans";
import { continueInput, continuePlan, planInput, startPlan } from "@/lib/features/plans/start-plan";
import { cancelPlan, stopPlan } from "@/lib/features/plans/stop-plan";
import { paging } from "@/lib/platform/database/paging";
import { byId, get, post, type Route } from "@/lib/platform/http/route";

/** An item's name holds a job's or a check's, which masking must not change. It is only compared. */
const CONFIRMS = { who: "responder", verbatim: ["revision", "confirmed"] } as const;
const ENDS = { who: "responder", params: byId, body: cancelInput } as const;

export const planRoutes: Route[] = [
  get("/api/v1/plans", { summary: "List plans, newest first", who: "viewer", query: paging }, ({ actor, query }) =>
    listPlans(actor, query),
  ),
  get(
    "/api/v1/plans/preview",
    { summary: "See what a plan would do, and what has to be confirmed", who: "viewer", query: previewQuery },
    ({ actor, query, now }) => previewPlan(actor, query, now),
  ),
  post(
    "/api/v1/plans",
    { summary: "Start a plan as it was previewed", ...CONFIRMS, body: planInput, status: 201 },
    ({ actor, body, now }) => startPlan(actor, body, now),
  ),
  get("/api/v1/plans/{id}", { summary: "Read a plan", who: "viewer", params: byId }, ({ actor, params }) =>
    readPlan(actor, params.id),
  ),
  get(
    "/api/v1/plans/{id}/preview",
    { summary: "See what continuing a stopped plan would do", who: "viewer", params: byId },
    ({ actor, params, now }) => previewContinuation(actor, params.id, now),
  ),
  post(
    "/api/v1/plans/{id}/continue",
    { summary: "Continue a stopped plan as it was previewed", ...CONFIRMS, params: byId, body: continueInput },
    ({ actor, params: { id }, body, now }) => continuePlan(actor, id, body, now).then(() => readPlan(actor, id)),
  ),
  post(
    "/api/v1/plans/{id}/stop",
    { summary: "Stop a plan, so that it can be continued later", ...ENDS },
    ({ actor, params: { id }, body, now }) => stopPlan(actor, id, body, now).then(() => readPlan(actor, id)),
  ),
  post(
    "/api/v1/plans/{id}/cancel",
    { summary: "End a plan for good", ...ENDS },
    ({ actor, params: { id }, body, now }) => cancelPlan(actor, id, body, now).then(() => readPlan(actor, id)),
  ),
];
