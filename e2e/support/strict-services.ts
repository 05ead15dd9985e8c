import { Webhook } from "standardwebhooks";
import { z } from "zod";
import { startReceiver, type Answer, type Received } from "./receiver";

// Stand-ins that refuse what each service's documents say it refuses. Written from those, not from our channels.

export const SECRET = "s3cr3t0123456789abcdef0123456789";
export const SIGNING_SECRET = `whsec_${Buffer.from(SECRET).toString("base64")}`;

const text = (most: number) => z.string().min(1).max(most);
const bytes = (value: string) => Buffer.byteLength(value);
const fits = (schema: z.ZodType, value: unknown) => schema.safeParse(value).success;

const slackMessage = z.object({
  text: text(4000),
  blocks: z
    .array(
      z.union([
        z.object({ type: z.literal("header"), text: z.object({ type: z.literal("plain_text"), text: text(150) }) }),
        z.object({
          type: z.literal("section"),
          text: z.object({ type: z.enum(["plain_text", "mrkdwn"]), text: text(3000) }),
        }),
      ]),
    )
    .max(50),
});

const teamsMessage = z.object({
  type: z.literal("message"),
  attachments: z.tuple([
    z.object({
      contentType: z.literal("application/vnd.microsoft.card.adaptive"),
      contentUrl: z.null(),
      content: z.object({ type: z.literal("AdaptiveCard"), version: z.string(), body: z.array(z.any()).min(1) }),
    }),
  ]),
});

const pagerDutyPayload = z.object({ summary: text(1024), timestamp: z.iso.datetime().optional() });
const pagerDutyAlert = z.union([
  z.object({
    event_action: z.literal("trigger"),
    dedup_key: text(255),
    payload: pagerDutyPayload.extend({ source: text(255), severity: z.enum(["critical", "error", "warning", "info"]) }),
  }),
  z.object({ event_action: z.enum(["acknowledge", "resolve"]), dedup_key: text(255) }),
]);

interface Service {
  /** Each names the local server: none is ever left at its usual address. */
  settings(url: string): Record<string, string>;
  answer(request: Received): Answer;
  /** So many requests in so many seconds, and then this answer. */
  rate?: [number, number, Answer];
}

export const SERVICES = {
  slack: {
    rate: [1, 1, { status: 429, headers: { "retry-after": "1" }, body: "rate_limited" }],
    settings: (url) => ({ url: `${url}/services/${SECRET}` }),
    answer({ path, json }) {
      if (path !== `/services/${SECRET}`) return { status: 404, body: "no_service" };
      return fits(slackMessage, json) ? { status: 200, body: "ok" } : { status: 400, body: "invalid_blocks" };
    },
  },
  discord: {
    settings: (url) => ({ url: `${url}/api/webhooks/1/${SECRET}?thread_id=7` }),
    answer({ path, json }) {
      const { pathname, searchParams } = new URL(path, "http://127.0.0.1");
      if (pathname !== `/api/v10/webhooks/1/${SECRET}`) return { status: 404, body: { code: 10015 } };
      if (!fits(z.object({ content: text(2000) }), json)) return { status: 400, body: { code: 50035 } };
      return searchParams.get("wait") === "true" ? { status: 200, body: { id: "1" } } : { status: 204 };
    },
  },
  teams: {
    rate: [4, 1, { status: 429 }],
    settings: (url) => ({ url: `${url}/workflows/invoke?sig=${SECRET}` }),
    answer({ path, text, json }) {
      if (!path.endsWith(`sig=${SECRET}`)) return { status: 401 };
      if (Math.max(bytes(text), text.length * 2) > 28_000) return { status: 413 };
      return { status: fits(teamsMessage, json) ? 202 : 400 };
    },
  },
  chatwork: {
    rate: [10, 10, { status: 429, body: { errors: ["Rate limit for message posting per room exceeded."] } }],
    settings: (baseUrl) => ({ baseUrl, roomId: "42", token: SECRET }),
    answer({ path, headers, text }) {
      if (headers["x-chatworktoken"] !== SECRET) return { status: 401, body: { errors: ["Invalid API token"] } };
      if (path !== "/v2/rooms/42/messages") return { status: 404 };
      const body =
        headers["content-type"] === "application/x-www-form-urlencoded" && new URLSearchParams(text).get("body");
      return body && bytes(body) <= 65_535 ? { status: 200, body: { message_id: "1" } } : { status: 400 };
    },
  },
  ntfy: {
    rate: [60, 300, { status: 429, body: { code: 42901 } }],
    settings: (baseUrl) => ({ baseUrl, topic: `ops-${SECRET}`, token: SECRET }),
    answer({ path, headers, text, json }) {
      if (headers.authorization !== `Bearer ${SECRET}`) return { status: 403, body: { code: 40301 } };
      if (bytes(text) > 8192 || bytes(json.message) >= 4096 || bytes(json.title) > 1024)
        return { status: 413, body: { code: 41303 } };
      const valid = z.object({ topic: z.string().regex(/^[-\w]{1,64}$/), priority: z.int().min(1).max(5) });
      return { status: path === "/" && fits(valid, json) ? 200 : 400 };
    },
  },
  pagerduty: {
    rate: [120, 60, { status: 429 }],
    settings: (baseUrl) => ({ baseUrl, routingKey: SECRET }),
    answer({ path, text, json }) {
      const shape = { "/v2/enqueue": pagerDutyAlert, "/v2/change/enqueue": z.object({ payload: pagerDutyPayload }) }[
        path
      ];
      return {
        status: shape && fits(shape, json) && json.routing_key === SECRET && bytes(text) <= 512_000 ? 202 : 400,
      };
    },
  },
  webhook: {
    settings: (url) => ({ url: `${url}/hook`, secret: SIGNING_SECRET }),
    answer({ text, headers }) {
      try {
        new Webhook(SIGNING_SECRET).verify(text, headers as Record<string, string>);
        return { status: 204 };
      } catch {
        return { status: 401 };
      }
    },
  },
} satisfies Record<string, Service>;

/** A stand-in on a port of its own, which also keeps to the service's rate. */
export function startService({ answer, rate }: Service) {
  const taken: number[] = [];
  return startReceiver((request) => {
    if (rate && taken.filter((at) => at > request.at - rate[1] * 1000).length >= rate[0]) return rate[2];
    taken.push(request.at);
    return answer(request);
  });
}

/** PagerDuty with its incidents: a trigger notifies only where its key has none that is open, acknowledged or not. */
export async function startPagerDuty() {
  const incidents: { key: string; summary: string; status: "triggered" | "acknowledged" | "resolved" }[] = [];
  const receiver = await startService({
    ...SERVICES.pagerduty,
    answer(request) {
      const answer = SERVICES.pagerduty.answer(request);
      if (answer.status !== 202) return answer;
      const { event_action: action, dedup_key: key, payload } = request.json;
      const open = incidents.find((incident) => incident.key === key && incident.status !== "resolved");
      if (action === "trigger" && !open) incidents.push({ key, summary: payload.summary, status: "triggered" });
      if (action === "acknowledge" && open) open.status = "acknowledged";
      if (action === "resolve" && open) open.status = "resolved";
      return answer;
    },
  });
  return { incidents, settings: SERVICES.pagerduty.settings(receiver.url), stop: receiver.stop };
}
