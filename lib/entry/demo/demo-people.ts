import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Role } from "@/lib/protocol/access";
import type { ServerClient } from "@/lib/runner/server/server-client";

export interface Credentials {
  email: string;
  password: string;
}

/** Invites a person and accepts for them, as anyone could through the API, with a password made just now. */
export async function addPerson(
  admin: ServerClient,
  person: { name: string; email: string; role: Role },
): Promise<Credentials> {
  const { inviteUrl } = await admin.callOnce<{ inviteUrl: string }>("POST", "/users", { body: person });
  const token = new URL(inviteUrl, admin.url).searchParams.get("token");
  const password = randomBytes(12).toString("hex");
  await admin.callOnce("POST", "/invitations/accept", { body: { token, password } });
  return { email: person.email, password };
}

/**
 * Serves a link that works once: it signs in like anyone else and hands the browser the cookie, which holds for the
 * dashboard too because cookies ignore ports. So the real server needs no way in but its usual one.
 */
export async function serveSignInLink(
  dashboard: string,
  credentials: Credentials,
): Promise<{ link: string; stop(): Promise<void> }> {
  const secretPath = `/${randomBytes(16).toString("hex")}`;
  let used = false;

  const server = createServer(async (request, response) => {
    let cookies: string[] = [];
    if (!used && request.method === "GET" && request.url === secretPath) {
      used = true;
      cookies = await signIn(dashboard, credentials).catch(() => []);
    }
    // Without the cookie, the dashboard asks for the password that the demo printed.
    response.writeHead(303, { location: `${dashboard}/`, "set-cookie": cookies, "cache-control": "no-store" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    link: `http://127.0.0.1:${(server.address() as AddressInfo).port}${secretPath}`,
    stop: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

async function signIn(dashboard: string, credentials: Credentials): Promise<string[]> {
  const response = await fetch(`${dashboard}/api/v1/session`, {
    method: "POST",
    headers: { "content-type": "application/json", origin: dashboard },
    body: JSON.stringify(credentials),
  });
  await response.body?.cancel();
  return response.headers.getSetCookie();
}
