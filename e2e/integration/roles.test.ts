import { beforeAll, expect, test } from "vitest";
import * as registry from "@/lib/connectors/registry";
import { cookieFrom, joinedPerson } from "../support/sessions";
import { useServer } from "../support/stops";

const server = useServer();

const ADMIN = ["admin"];
const LEAD = ["lead", ...ADMIN];
const RESPONDER = ["responder", ...LEAD];
const VIEWER = ["viewer", ...RESPONDER];
const ANY_TOKEN = ["job", "wall", "assistant", ...VIEWER];
const EVERYONE = ["nobody", "wall cookie", ...ANY_TOKEN];

const POLLED_KINDS = Object.values(registry).flatMap(({ kind, polling }) => (polling ? kind : []));

// Written out here, and not read from the route table, so that a slip there shows.
const ALLOWED: [string[], string][] = [
  [EVERYONE, "GET /api/health, GET openapi.json, POST session, POST invitations/accept"],
  [
    EVERYONE,
    "GET resumegate.mjs, GET resumegate.py, GET resumegate.sh, GET resumegate.ps1, GET resumegate.schema.json",
  ],
  [EVERYONE, "POST single-sign-on, GET single-sign-on/callback"],
  [ANY_TOKEN, "GET me"],
  [EVERYONE, "POST wall/session"],
  [["wall", "wall cookie", ...VIEWER], "GET wall, GET wall/events"],
  [VIEWER, "GET health, GET /api/metrics"],
  [["job", ...VIEWER], "GET server, GET jobs/{job}/drills"],
  [
    ["job", ...RESPONDER],
    "POST leases, POST leases/renew, POST leases/settled, POST items/backlog, POST probes, POST jobs/{job}/notepad, POST jobs/{job}/drills",
  ],
  [RESPONDER, "POST probe-requests, GET output, POST source-output, GET people, PUT jobs/{job}/safe-to-run-again"],
  [["job", ...RESPONDER], "POST items/changes"],
  [RESPONDER, "GET items, GET items/export, POST items/rulings"],
  [ADMIN, "POST jobs/{job}/webhook-secret, POST access-review"],
  [["job", ...RESPONDER], "GET jobs/{job}/notepad, GET jobs/{job}/notepad/history"],
  [RESPONDER, "POST jobs/{job}/notepad/confirm"],
  [ADMIN, "GET channels/{id}/deliveries"],
  [VIEWER, "GET outbox"],
  [VIEWER, "GET plans, GET plans/preview, GET plans/{id}, GET plans/{id}/preview"],
  [RESPONDER, "POST plans, POST plans/{id}/continue, POST plans/{id}/stop, POST plans/{id}/cancel"],
  [VIEWER, "GET events, GET jobs, GET skippable"],
  [["assistant", ...VIEWER], "GET periods, GET decision, GET records"],
  [["assistant"], "POST /mcp"],
  [ADMIN, "POST findings/{id}/blank"],
  [["job", ...VIEWER], "GET jobs/{job}, GET jobs/{job}/current-period, GET schedule, GET orders/{id}"],
  [
    ["job", ...RESPONDER],
    "POST records, PUT jobs/{job}, POST orders/wait, POST orders/{id}/claim, POST orders/{id}/start, POST orders/{id}/decline",
  ],
  [
    RESPONDER,
    "POST answers, POST resumes, POST closures, POST skips, POST reopenings, POST verifications, POST disputes, POST notes, POST orders/{id}/cancel",
  ],
  [
    RESPONDER,
    "POST handoffs, POST handoffs/{id}/accept, POST handoffs/{id}/withdraw, POST imports, POST records/{id}/void, POST records/{id}/unvoid, POST runs/move",
  ],
  [
    RESPONDER,
    "POST jobs/{job}/confirm, POST jobs/{job}/pending-change, POST jobs/{job}/pause, POST jobs/{job}/unpause, POST example",
  ],
  [RESPONDER, "POST jobs/{job}/rename, POST jobs/{job}/archive, POST jobs/{job}/unarchive"],
  [
    RESPONDER,
    "DELETE jobs/{job}/planned-pause, PUT jobs/{job}/expected-ranges, POST job-changes, POST job-changes/undo",
  ],
  [ADMIN, "DELETE jobs/{job}"],
  [VIEWER, "GET jobs/{job}/expected-ranges, GET stats, GET timeline, POST me/password"],
  [RESPONDER, "GET imports/mappings, DELETE imports/mappings/{id}"],
  [["job", ...RESPONDER], "POST crontabs"],
  [VIEWER, "GET calendars, GET sources"],
  [ADMIN, "DELETE sources/{id}"],
  ...POLLED_KINDS.flatMap((kind): [string[], string][] => [
    [VIEWER, `GET ${kind}/{id}`],
    [RESPONDER, `POST ${kind}/{id}/sync`],
    [ADMIN, `POST ${kind}, PATCH ${kind}/{id}`],
  ]),
  [RESPONDER, "POST jobs/{job}/nodes"],
  [["job", ...RESPONDER], "POST orders/{id}/unknown"],
  [RESPONDER, "PUT calendars/{name}, DELETE calendars/{name}"],
  [RESPONDER, "GET imports, GET records/export"],
  [VIEWER, "GET imports/template"],
  [["job", ...RESPONDER], "POST hermes/syncs, POST hermes/faults"],
  [VIEWER, "GET alerts, GET stops/attention"],
  [RESPONDER, "POST stops/take, POST stops/release"],
  [VIEWER, "GET handoffs, GET shift"],
  [LEAD, "POST handoffs/{id}/signoff, POST handoffs/{id}/send-back, POST shift/signoff"],
  [LEAD, "POST approvals, POST declines, POST cap-raises, POST repeats, GET audit, GET audit/export"],
  [ADMIN, "GET users, POST users, PATCH users/{id}, DELETE users/{id}, POST users/{id}/invitation"],
  [ADMIN, "GET channels, POST channels, PATCH channels/{id}, DELETE channels/{id}, POST channels/{id}/test"],
  [ADMIN, "GET tokens, POST tokens, DELETE tokens/{id}, POST records/{id}/blank"],
  ...["/ping/{uuid}", "/ping/{uuidOrKey}/{signalOrSlug}", "/ping/{key}/{slug}/{signal}"].map(
    (path): [string[], string] => [EVERYONE, `GET ${path}, POST ${path}, PUT ${path}`],
  ),
  [RESPONDER, "GET ping-key, GET jobs/{job}/ping-addresses, POST jobs/{job}/ping-addresses, POST imports/healthchecks"],
  [ADMIN, "POST ping-key"],
  // Last, because it ends the sessions.
  [EVERYONE, "DELETE session"],
];
const ROUTES = ALLOWED.flatMap(([callers, routes]) =>
  routes.split(", ").map((route) => [route.replace(/ (?!\/)/, " /api/v1/"), callers] as const),
);

/** Each kind of credential, and whom it stands for. */
const credentials: { name: string; as: string; headers: Record<string, string> }[] = [];

beforeAll(async () => {
  const byToken = (name: string, as: string, token: string) =>
    credentials.push({ name, as, headers: { authorization: `Bearer ${token}` } });
  const byCookie = (name: string, as: string, cookie: string) =>
    credentials.push({ name, as, headers: { cookie, origin: server.url } });
  const newToken = (body: object) => server.ok("POST", "/tokens", { body: { name: "Test", ...body } });
  const wallCookie = async (token: string) =>
    cookieFrom(await server.api("POST", "/wall/session", { token: null, body: { token } }));

  for (const role of VIEWER) {
    const { token, cookie } = await joinedPerson(server, role);
    byToken(`${role}'s token`, role, token);
    byCookie(`${role}'s session`, role, cookie);
  }
  byToken("the admin token", "admin", server.adminToken);
  byToken("a job token", "job", await server.jobToken());
  byToken("a token for one job", "job", await server.jobToken(["something"]));
  const assistant = await newToken({ kind: "assistant" });
  byToken("an assistant token", "assistant", assistant.token);
  byToken("an assistant for one job", "assistant", (await newToken({ kind: "assistant", jobs: ["something"] })).token);
  byCookie("an assistant token as a wall's cookie", "nobody", `resumegate-wall=${assistant.token}`);
  const wall = await newToken({ kind: "wall" });
  byToken("a wall token", "wall", wall.token);
  byCookie("a wall's cookie", "wall cookie", await wallCookie(wall.token));

  const [removed, oldJob, oldWall, oldAssistant] = [
    await joinedPerson(server, "admin"),
    await newToken({ kind: "job" }),
    await newToken({ kind: "wall" }),
    await newToken({ kind: "assistant" }),
  ];
  credentials.push({ name: "nothing", as: "nobody", headers: {} });
  byToken("a wrong token", "nobody", "rg_not-a-token");
  byToken(
    "an invitation's secret",
    "nobody",
    new URL((await server.person("admin")).inviteUrl).searchParams.get("token")!,
  );
  byToken("a removed admin's token", "nobody", removed.token);
  byCookie("a removed admin's session", "nobody", removed.cookie);
  byToken("a revoked job token", "nobody", oldJob.token);
  byToken("a revoked assistant token", "nobody", oldAssistant.token);
  byCookie("a revoked wall's cookie", "nobody", await wallCookie(oldWall.token));
  for (const path of [`/users/${removed.id}`, ...[oldJob, oldWall, oldAssistant].map(({ id }) => `/tokens/${id}`)])
    await server.ok("DELETE", path);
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
  for (const { name, headers } of credentials) {
    const { status, body } = await fetch(server.url + path!.replace(/\{\w+\}/g, "something"), { method, headers });
    await body?.cancel();
    outcomes.push([name, status === 401 || status === 403 || status >= 500 ? status : "admitted"]);
  }
  expect(outcomes).toEqual(
    credentials.map(({ name, as }) => [name, allowed.includes(as) ? "admitted" : ANY_TOKEN.includes(as) ? 403 : 401]),
  );
});
