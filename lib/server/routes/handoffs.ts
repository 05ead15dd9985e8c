import { endHandoff } from "@/lib/handoffs/end-handoff";
import { handOff, handoffInput } from "@/lib/handoffs/hand-off";
import { type Route, post } from "@/lib/server/route";
import { byId } from "./params";

export const handoffRoutes: Route[] = [
  post(
    "/api/v1/handoffs",
    { summary: "Hand a stop to someone", who: "responder", body: handoffInput, status: 201 },
    ({ actor, body, now }) => handOff(actor, body, now),
  ),
  post(
    "/api/v1/handoffs/{id}/accept",
    { summary: "Accept a hand-off", who: "responder", params: byId },
    ({ actor, params, now }) => endHandoff(actor, params.id, "accepted", now),
  ),
  post(
    "/api/v1/handoffs/{id}/withdraw",
    { summary: "Withdraw a hand-off", who: "responder", params: byId },
    ({ actor, params, now }) => endHandoff(actor, params.id, "withdrawn", now),
  ),
];
