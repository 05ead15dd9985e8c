import { randomUUID } from "node:crypto";
import { Agent, type IncomingMessage, request } from "node:http";
import { json } from "node:stream/consumers";

export interface CallOptions {
  body?: unknown;
  /** Sent as it is, in place of `body`. */
  raw?: string | Uint8Array<ArrayBuffer>;
  query?: Record<string, string | number>;
  /** Null sends none. The default is the admin's. */
  token?: string | null;
  headers?: Record<string, string>;
}

export type ServerApi = ReturnType<typeof serverApi>;

function headersOf({ headersDistinct }: IncomingMessage): Headers {
  return new Headers(
    Object.entries(headersDistinct).flatMap(([name, values = []]) =>
      values.map<[string, string]>((one) => [name, one]),
    ),
  );
}

/** Calls to a running server. `fetch` would cost twice as much, and keep its connections over a restart. */
export function serverApi(url: string, adminToken: string) {
  const agent = new Agent({ keepAlive: true });

  async function api(method: string, path: string, options: CallOptions = {}) {
    const { body, raw, query = {}, token = adminToken } = options;
    const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]));
    const content = raw ?? (body === undefined ? "" : JSON.stringify(body));
    const headers = {
      "content-length": Buffer.byteLength(content),
      ...(token && { authorization: `Bearer ${token}` }),
      ...options.headers,
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      request(`${url}/api/v1${path}?${search}`, { method, headers, agent }, resolve).on("error", reject).end(content);
    });
    return { status: response.statusCode!, headers: headersOf(response), json: (await json(response)) as any };
  }

  async function ok(method: string, path: string, options?: CallOptions) {
    const { status, json } = await api(method, path, options);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${JSON.stringify(json)}`);
    return json;
  }

  return {
    url,
    adminToken,
    api,
    ok,
    hangUp: () => agent.destroy(),
    async person(role: string, name = `Test ${role}`) {
      const email = `${randomUUID()}@example.com`;
      const { id, inviteUrl } = await ok("POST", "/users", { body: { name, email, role } });
      const { token } = await ok("POST", "/tokens", { body: { name, kind: "user", userId: id } });
      return { id: id as string, token: token as string, email, inviteUrl: inviteUrl as string };
    },
    async jobToken(jobs?: string[]): Promise<string> {
      return (await ok("POST", "/tokens", { body: { name: "Test host", kind: "job", jobs } })).token;
    },
  };
}
