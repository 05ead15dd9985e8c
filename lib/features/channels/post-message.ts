import { postOnce, type Reply } from "@/lib/platform/outgoing/post-once";
import type { SendOutcome } from "@/lib/protocol/channels";
import { SEND_SECONDS } from "./transport";

const REPLY_BYTES = 4096;
const LONGEST_WAIT_SECONDS = 3600;

export interface ServicePost {
  url: string;
  /** An object is sent as JSON. */
  body: string | object;
  headers?: Record<string, string>;
  /** What the service says in its own way. `code` is a word or number of its own: free text could repeat a secret. */
  read?: (reply: Reply) => { status?: number; code?: string | undefined; waitSeconds?: number | undefined };
}

/** A number in a JSON reply, which may be cut off or not JSON at all. */
export function numberIn({ body }: Reply, name: string): number | undefined {
  const [, found] = new RegExp(`"${name}"\\s*:\\s*(\\d{1,9}(?:\\.\\d+)?)[\\s,}]`).exec(body) ?? [];
  return found === undefined ? undefined : Number(found);
}

function retryAfter({ headers: { "retry-after": value = "" } }: Reply): number {
  return /^[\d.]+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
}

function judge(reply: Reply, read: ServicePost["read"]): SendOutcome {
  const { status = reply.status, code, waitSeconds = retryAfter(reply) } = read?.(reply) ?? {};
  if (status >= 200 && status < 300) return { outcome: "sent" };
  const cause = `HTTP ${status}${code ? ` (${code})` : ""}`;
  if (status < 500 && ![408, 425, 429].includes(status)) return { outcome: "refused", cause };
  if (Number.isNaN(waitSeconds)) return { outcome: "failed", cause };
  const retryAfterSeconds = Math.min(Math.max(Math.ceil(waitSeconds), 1), LONGEST_WAIT_SECONDS);
  return { outcome: "failed", cause, retryAfterSeconds };
}

export async function postMessage({ url, body, headers, read }: ServicePost): Promise<SendOutcome> {
  const delivery = await postOnce({
    url,
    headers: { "content-type": "application/json", "user-agent": "Resumegate", ...headers },
    body: typeof body === "string" ? body : JSON.stringify(body),
    timeoutSeconds: SEND_SECONDS,
    replyBytes: REPLY_BYTES,
  });
  return delivery.outcome === "answered" ? judge(delivery, read) : { ...delivery, outcome: "failed" };
}
