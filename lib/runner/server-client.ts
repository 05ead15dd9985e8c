import type { FieldError } from "@/lib/errors";
import { causeOf } from "./cause-of";
import { exchange, type Exchanged } from "./http-exchange";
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

/** No answer came, or one that says to try later. */
export class OutOfReach extends Error {}

/** Something else answered, such as a proxy with no server behind it. */
export class NotResumegate extends Refused {}

/** Whether the server itself has said no, as against not having been reached. */
export function isServersWord(error: unknown): error is Refused {
  return error instanceof Refused && !(error instanceof NotResumegate);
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
  answerSeconds?: number;
}

export interface Patience {
  /** Ends the asking again, but not a request that is under way. */
  giveUp: AbortSignal;
  /** For how long to ask again, unless the user has set that. */
  retrySeconds?: number;
  answerSeconds?: number;
}

/** Calls paths under /api/v1. */
export class ServerClient {
  constructor(private readonly address: ServerAddress) {}

  get url(): string {
    return this.address.url.replace(/\/+$/, "");
  }

  /** Asks again while the server is out of reach, so it is only for calls that are safe to repeat. */
  async call<Answer>(method: string, path: string, options: Patience & { body?: unknown }): Promise<Answer> {
    const { body, answerSeconds, retrySeconds = DEFAULT_RETRY_SECONDS } = options;
    const deadline = performance.now() + (this.address.retrySeconds ?? retrySeconds) * 1000;
    for (let wait = 100; ; wait = Math.min(wait * 2, 2000)) {
      try {
        return await this.callOnce<Answer>(method, path, { body, answerSeconds });
      } catch (error) {
        if (error instanceof Refused || options.giveUp.aborted || performance.now() >= deadline) throw error;
        await pause(Math.min(wait, deadline - performance.now()), options.giveUp);
      }
    }
  }

  async callOnce<Answer>(method: string, path: string, options: CallOptions = {}): Promise<Answer> {
    const { status, text } = await this.exchange(method, path, options);
    const answer = parseObject(text);
    if (status >= 200 && status < 300 && answer) return answer as Answer;

    const detail = typeof answer?.detail === "string" ? answer.detail : null;
    const said = `The server at ${this.url} answered ${status}`;
    if (status >= 500 || status === 408 || status === 429)
      throw new OutOfReach(detail ? `${said}: ${detail}` : `${said}.`);
    if (status === 401) throw new Refused(status, `The server at ${this.url} does not accept RESUMEGATE_TOKEN.`);
    if (!detail) throw new NotResumegate(status, `${said}, but not as Resumegate would. Is RESUMEGATE_URL right?`);
    throw new Refused(status, detail, answer?.errors as FieldError[] | undefined);
  }

  /** Gives the answer as it came, whatever its status. */
  async exchange(method: string, path: string, options: CallOptions = {}): Promise<Exchanged> {
    const { body, signal, holdSeconds = 0, answerSeconds = ANSWER_SECONDS } = options;
    try {
      const request = { method, token: this.address.token, body, signal, seconds: answerSeconds + holdSeconds };
      return await exchange(`${this.url}/api/v1${path}`, request);
    } catch (error) {
      throw new OutOfReach(`The server at ${this.url} is out of reach (${causeOf(error)}).`, { cause: error });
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
