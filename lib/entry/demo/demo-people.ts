import { randomBytes } from "node:crypto";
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
