import { SOURCE_HOST_WAYS } from "@/lib/connectors/connectors";
import { cancelInput, cancelOrder, declineInput, declineOrder, doubtOrder } from "@/lib/core/orders/cancel-order";
import { claimInput, claimOrder } from "@/lib/core/orders/claim-order";
import { readOrder } from "@/lib/core/orders/find-order";
import { orderResume, resumeInput } from "@/lib/core/orders/order-resume";
import { startInput, startOrder } from "@/lib/core/orders/start-order";
import { waitForOrders, waitInput } from "@/lib/core/orders/wait-for-orders";
import { admit } from "@/lib/entry/server/identify";
import { holdOpen } from "@/lib/entry/server/streams";
import { get, post, FOR_HOSTS, byId, type Route } from "@/lib/platform/http/route";

const WAIT = {
  summary: "Wait for resume requests, as an agent",
  ...FOR_HOSTS,
  body: waitInput(SOURCE_HOST_WAYS),
  outOfTurn: true,
} as const;

const WITH_CLAIM = { ...FOR_HOSTS, params: byId, verbatim: ["claim"] } as const;

export function orderRoutes(stopping: AbortSignal): Route[] {
  return [
    post(
      "/api/v1/resumes",
      { summary: "Request one resume", who: "responder", body: resumeInput, status: 201 },
      ({ actor, body, now }) => orderResume(actor, body, now),
    ),
    get(
      "/api/v1/orders/{id}",
      { summary: "Read a resume request", who: "viewer", jobToken: true, params: byId },
      ({ actor, params, now }) => readOrder(actor, params.id, now),
    ),
    post(
      "/api/v1/orders/{id}/cancel",
      { summary: "Cancel a resume request that has not started", who: "responder", params: byId, body: cancelInput },
      ({ actor, params, body, now }) => cancelOrder(actor, params.id, body, now),
    ),
    post("/api/v1/orders/wait", WAIT, ({ actor, body, now, request, response }) => {
      holdOpen({ actor, response });
      return waitForOrders(actor, body, now, {
        isGone: () => response.destroyed || stopping.aborted,
        admitAgain: () => admit(request, WAIT),
      });
    }),
    post(
      "/api/v1/orders/{id}/claim",
      { summary: "Claim a resume request", ...WITH_CLAIM, body: claimInput },
      ({ actor, params, body, now }) => claimOrder(actor, params.id, body, now),
    ),
    post(
      "/api/v1/orders/{id}/start",
      { summary: "Start a claimed request", ...WITH_CLAIM, body: startInput },
      ({ actor, params, body, now }) => startOrder(actor, params.id, body, now),
    ),
    post(
      "/api/v1/orders/{id}/decline",
      { summary: "Give up a claimed request, having run nothing", ...WITH_CLAIM, body: declineInput },
      ({ actor, params, body, now }) => declineOrder(actor, params.id, body, now),
    ),
    post(
      "/api/v1/orders/{id}/unknown",
      {
        summary: "End a claimed request whose call may have started a run",
        ...WITH_CLAIM,
        body: declineInput,
      },
      ({ actor, params, body, now }) => doubtOrder(actor, params.id, body, now),
    ),
  ];
}
