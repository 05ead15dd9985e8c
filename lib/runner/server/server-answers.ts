import { STATUS_BY_CODE } from "@/lib/base/errors";

// A proxy, a captive portal or another service can answer in the server's place, and with any status. So an answer
// counts only if it has the fields of that call's answer. No schema library: it takes too long to load.

type Fields = Record<string, "string" | "number" | "boolean" | "object">;

const ORDER: Fields = { id: "string", period: "string", status: "string", stages: "object" };

const ANSWERS: [RegExp, Fields][] = [
  [/^\/jobs\/[^/]+$/, { name: "string", stages: "object", period: "object", silenceSeconds: "number" }],
  [/^\/leases$/, { granted: "boolean", period: "string", job: "object", now: "string" }],
  [/^\/leases\/renew$/, { held: "boolean", now: "string" }],
  [/^\/records$/, { accepted: "number", duplicates: "number" }],
  [/^\/orders\/wait$/, { items: "object", probes: "object" }],
  [/^\/orders\/[^/]+\/claim$/, { order: "object", claim: "string" }],
  [/^\/orders\//, ORDER],
];

export type Reply = Record<string, unknown>;

export function parseReply(text: string): Reply | null {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" ? (value as Reply | null) : null;
  } catch {
    return null;
  }
}

export function isAnswerTo(path: string, reply: Reply): boolean {
  const [route = ""] = path.split("?");
  const [, fields = {}] = ANSWERS.find(([pattern]) => pattern.test(route)) ?? [];
  return Object.entries(fields).every(([name, type]) => typeof reply[name] === type && reply[name] !== null);
}

/** The server's own words for a refusal; null if something else gave this status. */
export function problemDetail(status: number, reply: Reply | null): string | null {
  const isOurs = STATUS_BY_CODE[reply?.code as keyof typeof STATUS_BY_CODE] === status;
  return isOurs && typeof reply?.detail === "string" ? reply.detail : null;
}
