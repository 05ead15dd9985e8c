import type { FieldError, ProblemCode } from "@/lib/base/errors";

type FailureCode = ProblemCode | "offline" | "too_many" | "fault";

export class ApiFailure extends Error {
  constructor(
    readonly code: FailureCode,
    detail = "",
    readonly errors: FieldError[] = [],
  ) {
    super(detail);
  }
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
  const code = response.status === 429 ? "too_many" : (answer?.code ?? "fault");
  throw new ApiFailure(code, answer?.detail ?? `HTTP ${response.status}`, answer?.errors);
}

export function withQuery(path: string, query: Record<string, string | number | boolean | null | undefined>): string {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}
