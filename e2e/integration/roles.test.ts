import { beforeAll, expect, test } from "vitest";
import { useServer } from "../support/stops";

const server = useServer();

const ADMIN = ["admin"];
const LEAD = ["lead", ...ADMIN];
const RESPONDER = ["responder", ...LEAD];
const VIEWER = ["viewer", ...RESPONDER];
const ANY_TOKEN = ["job", "wall", ...VIEWER];
const EVERYONE = ["nobody", "wrong", ...ANY_TOKEN];

// Written out here, and not read from the route table, so that a slip there shows.
const ALLOWED: [string[], string][] = [
  [EVERYONE, "GET /api/health, GET openapi.json, POST session, DELETE session, POST invitations/accept"],
  [EVERYONE, "GET resumegate.mjs, GET resumegate.schema.json"],
  [ANY_TOKEN, "GET me"],
  [EVERYONE, "POST wall/session"],
  [["wall", ...VIEWER], "GET wall, GET wall/events"],
  [VIEWER, "GET health, GET /api/metrics"],
  [["job", ...VIEWER], "GET server, GET jobs/{job}/notepad, GET jobs/{job}/notepad/history, GET jobs/{job}/drills"],
  [
    ["job", ...RESPONDER],
    "POST leases, POST leases/renew, POST probes, POST jobs/{job}/notepad, POST jobs/{job}/drills",
  ],
  [RESPONDER, "POST probe-requests, GET people"],
  [ADMIN, "POST jobs/{job}/webhook-secret"],
  [ADMIN, "GET channels/{id}/deliveries"],
  [VIEWER, "GET outbox"],
  [VIEWER, "GET events, GET jobs, GET periods, GET decision, GET records, GET skippable"],
  [["job", ...VIEWER], "GET jobs/{job}, GET jobs/{job}/current-period, GET schedule, GET orders/{id}"],
  [
    ["job", ...RESPONDER],
    "POST records, PUT jobs/{job}, POST orders/wait, POST orders/{id}/claim, POST orders/{id}/start, POST orders/{id}/decline",
  ],
  [
    RESPONDER,
    "POST answers, POST resumes, POST closures, POST skips, POST verifications, POST disputes, POST notes, POST orders/{id}/cancel",
  ],
  [
    RESPONDER,
    "POST handoffs, POST handoffs/{id}/accept, POST handoffs/{id}/withdraw, POST imports, POST records/{id}/void, POST runs/move",
  ],
  [
    RESPONDER,
    "POST jobs/{job}/confirm, POST jobs/{job}/pending-change, POST jobs/{job}/pause, POST jobs/{job}/unpause, POST example",
  ],
  [VIEWER, "GET calendars"],
  [RESPONDER, "PUT calendars/{name}, DELETE calendars/{name}"],
  [VIEWER, "GET alerts, GET stops/attention"],
  [RESPONDER, "POST stops/take, POST stops/release"],
  [VIEWER, "GET handoffs, GET shift"],
  [LEAD, "POST handoffs/{id}/signoff, POST handoffs/{id}/send-back, POST shift/signoff"],
  [LEAD, "POST approvals, POST cap-raises, POST repeats, GET audit"],
  [ADMIN, "GET users, POST users, PATCH users/{id}, DELETE users/{id}, POST users/{id}/invitation"],
  [ADMIN, "GET channels, POST channels, PATCH channels/{id}, DELETE channels/{id}, POST channels/{id}/test"],
  [ADMIN, "GET tokens, POST tokens, DELETE tokens/{id}, POST records/{id}/blank"],
];
const ROUTES = ALLOWED.flatMap(([callers, routes]) =>
  routes.split(", ").map((route) => [route.replace(/ (?!\/)/, " /api/v1/"), callers] as const),
);

const tokens: Record<string, string> = { wrong: "rg_not-a-token" };
beforeAll(async () => {
  for (const role of VIEWER) tokens[role] = (await server.person(role)).token;
  tokens.job = await server.jobToken();
  tokens.wall = (await server.ok("POST", "/tokens", { body: { name: "Wall", kind: "wall" } })).token;
});

test("every route is in this table", async () => {
  const { paths, components } = await server.ok("GET", "/openapi.json");
  const served = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods as object).map((method) => `${method.toUpperCase()} ${path}`),
  );
  expect(served.sort()).toEqual(ROUTES.map(([route]) => route).sort());
  expect(components.schemas.Record.required).toEqual(["job", "runId"]);
});

test.each(ROUTES)("%s", async (route, allowed) => {
  const [method, path] = route.split(" ");
  const outcomes = [];
  for (const caller of EVERYONE) {
    const headers = caller in tokens ? { authorization: `Bearer ${tokens[caller]}` } : undefined;
    const { status, body } = await fetch(server.url + path!.replace(/\{\w+\}/, "something"), { method, headers });
    await body?.cancel();
    outcomes.push([caller, status === 401 || status === 403 || status >= 500 ? status : "admitted"]);
  }
  expect(outcomes).toEqual(
    EVERYONE.map((caller) => [caller, allowed.includes(caller) ? "admitted" : ANY_TOKEN.includes(caller) ? 403 : 401]),
  );
});
