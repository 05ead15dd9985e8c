import type { FieldError, ProblemAnswer, ProblemCode } from "@/lib/base/errors";
import type { Statement } from "@/lib/base/statement";

type FailureCode = ProblemCode | "offline" | "too_many" | "fault";

export class ApiFailure extends Error {
  constructor(
    readonly code: FailureCode,
    /** Plain text is shown as it is. */
    readonly detail: Statement | string = "",
    readonly errors: FieldError[] = [],
  ) {
    super(typeof detail === "string" ? detail : detail.text);
  }
}

/** The answer may be a proxy's and not ours, in which case only its status is known. */
export function failureOf(answer: Partial<ProblemAnswer> | null, status?: number): ApiFailure {
  const code = status === 429 ? "too_many" : (answer?.code ?? "fault");
  return new ApiFailure(code, answer?.statement ?? answer?.detail ?? `HTTP ${status}`, answer?.errors);
}

export function asFailure(error: unknown): ApiFailure {
  return error instanceof ApiFailure ? error : new ApiFailure("fault", String(error));
}

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

function encode(body: object | undefined): RequestInit {
  if (body === undefined) return {};
  if (body instanceof Blob) return { body, headers: { "content-type": "application/octet-stream" } };
  return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
}

/** Calls the same API that other programs use, as the person who is signed in. */
export async function callApi<Answer = unknown>(method: Method, path: string, body?: object): Promise<Answer> {
  const response = await fetch(`/api/v1${path}`, { method, ...encode(body) }).catch(() => {
    throw new ApiFailure("offline");
  });
  const answer = await response.json().catch(() => null);
  // A proxy's own page, such as its sign-in, can come with a 200.
  if (response.ok && answer !== null) return answer as Answer;
  throw failureOf(answer, response.status);
}

export function withQuery(path: string, query: Record<string, string | number | boolean | null | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
