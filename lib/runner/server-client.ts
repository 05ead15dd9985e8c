import type { FieldError } from "@/lib/errors";
import { causeOf } from "./cause-of";
import { pause } from "./pause";

const DEFAULT_RETRY_SECONDS = 60;
const ANSWER_SECONDS = 15;

/** The server answered, and asking again would not change its answer. */
export class Refused extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly errors: FieldError[] = [],
  ) {
    super(detail);
  }
}

export function isRefused(error: unknown, ...statuses: number[]): error is Refused {
  return error instanceof Refused && statuses.includes(error.status);
}

export interface ServerAddress {
  url: string;
  token: string;
  /** How long to keep asking a server that is out of reach. */
  retrySeconds?: number;
}

interface CallOptions {
  body?: unknown;
  /** Abandons the request. */
  signal?: AbortSignal;
  /** How long the server may hold the request on purpose. */
  holdSeconds?: number;
}

/** Calls paths under /api/v1. */
export class ServerClient {
  constructor(private readonly address: ServerAddress) {}

  get url(): string {
    return this.address.url.replace(/\/+$/, "");
  }

  /** Asks again while the server is out of reach, so it is only for calls that are safe to repeat. */
  async call<Answer>(method: string, path: string, options: { body?: unknown; giveUp: AbortSignal }): Promise<Answer> {
    const deadline = performance.now() + (this.address.retrySeconds ?? DEFAULT_RETRY_SECONDS) * 1000;
    for (let wait = 100; ; wait = Math.min(wait * 2, 2000)) {
      try {
        return await this.callOnce<Answer>(method, path, { body: options.body });
      } catch (error) {
        if (error instanceof Refused || options.giveUp.aborted || performance.now() >= deadline) throw error;
        await pause(wait, options.giveUp);
      }
    }
  }

  async callOnce<Answer>(method: string, path: string, options: CallOptions = {}): Promise<Answer> {
    const { status, text } = await this.exchange(method, path, options);
    const answer = parseObject(text);
    if (status >= 200 && status < 300 && answer) return answer as Answer;

    const detail = typeof answer?.detail === "string" ? answer.detail : null;
    const said = `The server at ${this.url} answered ${status}`;
    if (status >= 500 || status === 408 || status === 429) throw new Error(detail ? `${said}: ${detail}` : `${said}.`);
    if (status === 401) throw new Refused(status, `The server at ${this.url} does not accept RESUMEGATE_TOKEN.`);
    if (!detail) throw new Refused(status, `${said}, but not as Resumegate would. Is RESUMEGATE_URL right?`);
    throw new Refused(status, detail, answer?.errors as FieldError[] | undefined);
  }

  private async exchange(
    method: string,
    path: string,
    { body, signal, holdSeconds = 0 }: CallOptions,
  ): Promise<{ status: number; text: string }> {
    // Not AbortSignal.any: on Node 20 it can lose a timeout to the garbage collector.
    const request = new AbortController();
    const abandon = (): void => request.abort();
    const seconds = ANSWER_SECONDS + holdSeconds;
    const timer = setTimeout(() => request.abort(new Error(`no answer within ${seconds} s`)), seconds * 1000);
    signal?.addEventListener("abort", abandon);
    try {
      const response = await fetch(`${this.url}/api/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${this.address.token}`, "content-type": "application/json" },
        body: body === undefined ? undefined : JSON.stringify(body),
        redirect: "manual",
        signal: request.signal,
      });
      return { status: response.status, text: await response.text() };
    } catch (error) {
      throw new Error(`The server at ${this.url} is out of reach (${causeOf(error)}).`, { cause: error });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abandon);
    }
  }
}

function parseObject(text: string): Record<string, unknown> | null {
  try {
    return Object(JSON.parse(text || "{}")) as Record<string, unknown>;
  } catch {
    return null;
  }
}
