import { reportFault, syncProfile } from "@/lib/connectors/hermes/sync-profile";
import { faultInput, syncInput } from "@/lib/connectors/hermes/sync-schema";
import { post, FOR_HOSTS, type Route } from "@/lib/platform/http/route";

export const hermesRoutes: Route[] = [
  post(
    "/api/v1/hermes/syncs",
    { summary: "Store a reading of one Hermes profile", ...FOR_HOSTS, body: syncInput },
    ({ actor, body, now }) => syncProfile(actor, body, now),
  ),
  post(
    "/api/v1/hermes/faults",
    { summary: "Report that a Hermes profile cannot be read", ...FOR_HOSTS, body: faultInput },
    ({ actor, body, now }) => reportFault(actor, body, now),
  ),
];
