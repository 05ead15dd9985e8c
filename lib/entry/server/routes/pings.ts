import { z } from "zod";
import { importChecks, importChecksQuery } from "@/lib/connectors/healthchecks/import-checks";
import { isLinkVisit } from "@/lib/connectors/healthchecks/link-visitors";
import {
  addressInput,
  readPingAddresses,
  setPingAddresses,
  pingKeyInput,
  readPingKey,
  setPingKey,
} from "@/lib/connectors/healthchecks/ping-addresses";
import { checksReply } from "@/lib/connectors/healthchecks/read-checks";
import {
  ONLY_A_VISIT,
  STATUS_BY_ANSWER,
  pingQuery,
  readPing,
  type PingAnswer,
} from "@/lib/connectors/healthchecks/read-ping";
import { receivePing } from "@/lib/connectors/healthchecks/store-pings";
import { readTail } from "@/lib/entry/server/read-body";
import { get, post, put, byJob, type Call, type Route } from "@/lib/platform/http/route";

/** What a record keeps of a log. Twice as much is read, so that a secret across the cut is still masked. */
const BODY_LIMIT = 64 * 1024;

// OpenAPI cannot tell `{uuid}/{signal}` from `{key}/{slug}`, so they are one address here.
const ADDRESSES = [
  { names: ["uuid"], summary: "Report a success, as to Healthchecks" },
  {
    names: ["uuidOrKey", "signalOrSlug"],
    summary: "Report start, fail, log or an exit status by UUID, or a success by slug",
  },
  { names: ["key", "slug", "signal"], summary: "Report start, fail, log or an exit status by slug" },
];

async function answerPing({
  params,
  query,
  now,
  request,
}: Call<unknown, z.infer<typeof pingQuery>, Record<string, string>>): Promise<PingAnswer> {
  if (isLinkVisit(request.method, request.headers)) return ONLY_A_VISIT;
  const ping = readPing(Object.values(params), query, {
    posted: request.method === "POST",
    body: await readTail(request, 2 * BODY_LIMIT),
    parameters: new URLSearchParams(/\?.*/.exec(request.url ?? "")?.[0]),
  });
  return typeof ping === "string" ? ping : receivePing(ping, now);
}

const protocolRoutes = ADDRESSES.flatMap(({ names, summary }) =>
  [get, post, put].map((method) =>
    method(
      `/ping/${names.map((name) => `{${name}}`).join("/")}`,
      {
        summary,
        who: "public",
        ping: true,
        params: z.object(Object.fromEntries(names.map((name) => [name, z.string()]))),
        query: pingQuery,
      },
      async (call) => {
        const { response } = call;
        const answer = await answerPing(call);
        const status = STATUS_BY_ANSWER[answer];
        response.writeHead(status, {
          "content-type": "text/plain; charset=utf-8",
          "content-length": answer.length,
          "cache-control": "no-store",
          ...(status === 405 && { allow: "POST" }),
          ...(status < 300 && { "ping-body-limit": BODY_LIMIT, "access-control-allow-origin": "*" }),
        });
        response.end(answer);
      },
    ),
  ),
);

export const pingRoutes: Route[] = [
  ...protocolRoutes,
  get("/api/v1/ping-key", { summary: "The key for pings by slug", who: "responder" }, ({ actor, baseUrl }) =>
    readPingKey(actor, baseUrl),
  ),
  post(
    "/api/v1/ping-key",
    {
      summary: "Replace the ping key with your own, or with a random one",
      who: "admin",
      body: pingKeyInput,
      verbatim: ["key"],
    },
    ({ actor, body, baseUrl, now }) => setPingKey(actor, body, baseUrl, now),
  ),
  get(
    "/api/v1/jobs/{job}/ping-addresses",
    { summary: "A job's ping addresses", who: "responder", params: byJob },
    ({ actor, params, baseUrl }) => readPingAddresses(actor, params.job, baseUrl),
  ),
  post(
    "/api/v1/jobs/{job}/ping-addresses",
    {
      summary: "Give a job ping addresses, change its slug or rotate its UUID",
      who: "responder",
      params: byJob,
      body: addressInput,
    },
    ({ actor, params, body, baseUrl, now }) => setPingAddresses(actor, params.job, body, baseUrl, now),
  ),
  post(
    "/api/v1/imports/healthchecks",
    {
      summary: "Import Healthchecks' list of checks",
      who: "responder",
      body: checksReply,
      query: importChecksQuery,
      verbatim: ["ping_url", "uuid"],
    },
    ({ actor, body, query, now }) => importChecks(actor, body, query, now),
  ),
];
