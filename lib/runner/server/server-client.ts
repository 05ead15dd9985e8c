import { STATUS_BY_CODE, type FieldError } from "@/lib/base/errors";
import { joinPhrases, type Phrase } from "@/lib/base/statement";
import { StatedError, causeOf } from "@/lib/runner/system/cause-of";
import type { Environment } from "@/lib/runner/system/environment";
import { pause } from "@/lib/runner/system/pause";
import { runSays } from "@/lib/runner/system/run-says";
import { exchange, type Exchanged } from "./http-exchange";

// A proxy, a captive portal or another service can answer in the server's place, and with any status. So an answer
// counts only if it has the fields of that call's answer. No schema library: it takes too long to load.

type Fields = Record<string, "string" | "number" | "boolean" | "object">;

const ORDER_FIELDS: Fields = { id: "string", period: "string", status: "string", stages: "object" };

const ANSWER_FIELDS: [RegExp, Fields][] = [
  [/^\/jobs\/[^/]+$/, { name: "string", stages: "object", period: "object", silenceSeconds: "number" }],
  [/^\/leases$/, { granted: "boolean", period: "string", job: "object", now: "string" }],
  [/^\/leases\/renew$/, { held: "boolean", now: "string" }],
  [/^\/leases\/settled$/, { settled: "object", unknown: "object", wasRestored: "boolean" }],
  [/^\/records$/, { accepted: "number", duplicates: "number" }],
  [/^\/items\/changes$/, { through: "number", done: "object", items: "object" }],
  [/^\/items\/backlog$/, { through: "object" }],
  [/^\/orders\/wait$/, { items: "object", probes: "object" }],
  [/^\/orders\/[^/]+\/claim$/, { order: "object", claim: "string" }],
  [/^\/orders\//, ORDER_FIELDS],
];

export type Reply = Record<string, unknown>;

function parseReply(text: string): Reply | null {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" ? (value as Reply | null) : null;
  } catch {
    return null;
  }
}

function isAnswerTo(path: string, reply: Reply): boolean {
  const [route = ""] = path.split("?");
  const [, fields = {}] = ANSWER_FIELDS.find(([pattern]) => pattern.test(route)) ?? [];
  return Object.entries(fields).every(([name, type]) => typeof reply[name] === type && reply[name] !== null);
}

/** The server's own words for a refusal; null if something else gave this status. */
function problemDetail(status: number, reply: Reply | null): string | null {
  const isOurs = STATUS_BY_CODE[reply?.code as keyof typeof STATUS_BY_CODE] === status;
  return isOurs && typeof reply?.detail === "string" ? reply.detail : null;
}

const DEFAULT_RETRY_SECONDS = 60;
const ANSWER_SECONDS = 15;

/** The server answered, and asking again would not change its answer. */
export class Refused extends StatedError {
  constructor(
    readonly status: number,
    detail: Phrase,
    readonly errors: FieldError[] = [],
  ) {
    super(detail);
  }
}

/** No answer came, or one that says to try later. */
export class OutOfReach extends StatedError {}

/** Something else answered, such as a proxy with no server behind it. */
export class NotResumegate extends Refused {}

/** Whether the server itself has said no, with one of these statuses. */
export function isRefused(error: unknown, ...statuses: number[]): error is Refused {
  return error instanceof Refused && !(error instanceof NotResumegate) && statuses.includes(error.status);
}

export interface ServerAddress {
  url: string;
  token: string;
  /** How long to keep asking a server that is out of reach. */
  retrySeconds?: number;
  /** Why the address or the token cannot be used, for a job that has to run all the same. */
  flaw?: string;
}

interface CallOptions {
  body?: unknown;
  /** Abandons the request. */
  signal?: AbortSignal;
  /** How long the server may hold the request on purpose. */
  holdSeconds?: number;
  answerSeconds?: number;
}

export interface RetryPolicy {
  /** Ends the asking again, but not a request that is under way. */
  giveUp: AbortSignal;
  /** For how long to ask again, unless the user has set that. */
  retrySeconds?: number;
  answerSeconds?: number;
  /** When to stop waiting for an answer and asking again, by `performance.now()`. */
  deadline?: number;
}

/** Calls paths under /api/v1. */
export class ServerClient {
  constructor(private readonly address: ServerAddress) {}

  get url(): string {
    return this.address.url.replace(/\/+$/, "");
  }

  /** The user's own limit on asking again, if they have set one. */
  get retrySeconds(): number | undefined {
    return this.address.retrySeconds;
  }

  /** Asks again while the server is out of reach, so it is only for calls that are safe to repeat. */
  async call<Answer>(method: string, path: string, options: RetryPolicy & { body?: unknown }): Promise<Answer> {
    const { body, answerSeconds = ANSWER_SECONDS, retrySeconds = DEFAULT_RETRY_SECONDS, deadline = Infinity } = options;
    const lastTry = Math.min(deadline, performance.now() + (this.retrySeconds ?? retrySeconds) * 1000);
    for (let wait = 100; ; wait = Math.min(wait * 2, 2000)) {
      const secondsLeft = Math.ceil((deadline - performance.now()) / 100) / 10;
      if (secondsLeft <= 0) throw new OutOfReach(runSays("serverTooSlow", { url: this.url }));
      try {
        return await this.callOnce<Answer>(method, path, { body, answerSeconds: Math.min(answerSeconds, secondsLeft) });
      } catch (error) {
        if (error instanceof Refused || options.giveUp.aborted || performance.now() + wait >= lastTry) throw error;
        await pause(wait, options.giveUp);
      }
    }
  }

  async callOnce<Answer>(method: string, path: string, options: CallOptions = {}): Promise<Answer> {
    if (this.address.flaw) throw new NotResumegate(0, this.address.flaw);
    const { status, text } = await this.exchange(method, path, options);
    const reply = parseReply(text);
    if (status >= 200 && status < 300 && reply && isAnswerTo(path, reply)) return reply as Answer;

    const detail = problemDetail(status, reply);
    const { url } = this;
    if (status >= 500 || status === 408 || status === 429)
      throw new OutOfReach(
        joinPhrases([runSays("serverAnswered", { url, status }), typeof reply?.detail === "string" && reply.detail]),
      );
    if (!detail) throw new NotResumegate(status, runSays("notResumegate", { url, status }));
    if (status === 401) throw new Refused(status, runSays("tokenRefused", { url }));
    throw new Refused(status, detail, reply?.errors as FieldError[] | undefined);
  }

  /** Gives the answer as it came, whatever its status. */
  async exchange(method: string, path: string, options: CallOptions = {}): Promise<Exchanged> {
    const { body, signal, holdSeconds = 0, answerSeconds = ANSWER_SECONDS } = options;
    try {
      const request = { method, token: this.address.token, body, signal, seconds: answerSeconds + holdSeconds };
      return await exchange(`${this.url}/api/v1${path}`, request);
    } catch (error) {
      throw new OutOfReach(runSays("serverUnreachable", { url: this.url, why: causeOf(error) }), { cause: error });
    }
  }
}

/** There is no default address: a token goes only where it was told to. */
export function readServerAddress(env: Environment): ServerAddress {
  const url = env.RESUMEGATE_URL?.trim();
  if (!url) throw new Error("RESUMEGATE_URL is not set. Give the server's address, such as https://gate.example.com.");
  if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url)) {
    throw new Error("RESUMEGATE_URL must be an http:// or https:// address, with no password or query in it.");
  }

  const token = env.RESUMEGATE_TOKEN?.trim();
  if (!token) throw new Error("RESUMEGATE_TOKEN is not set. Give a job token, which an admin can create in Settings.");
  if (!/^[\x20-\x7e]+$/.test(token))
    throw new Error("RESUMEGATE_TOKEN contains characters that no token has. Copy the token again.");

  const retry = env.RESUMEGATE_RETRY_SECONDS?.trim();
  if (retry && !/^\d+$/.test(retry)) throw new Error("RESUMEGATE_RETRY_SECONDS must be a whole number of seconds.");
  return { url, token, retrySeconds: retry ? Number(retry) : undefined };
}
