import type { TestServer } from "./server";

export const PASSWORD = "a long enough password";

export const cookieFrom = ({ headers }: { headers: Headers }) => headers.getSetCookie()[0]!.split(";")[0]!;

export function acceptLink(server: TestServer, link: string, headers?: Record<string, string>) {
  const body = { token: new URL(link).searchParams.get("token"), password: PASSWORD };
  return server.api("POST", "/invitations/accept", { token: null, headers, body });
}

/** A new person who has used their link, with their token and their session's cookie. */
export async function joinedPerson(server: TestServer, role: string, headers?: Record<string, string>) {
  const person = await server.person(role);
  return { ...person, cookie: cookieFrom(await acceptLink(server, person.inviteUrl, headers)) };
}

/** The variables of a second server on the same database. */
export function beside({ environment }: TestServer) {
  const { DATABASE_URL, RESUMEGATE_DATA_DIR, RESUMEGATE_ADMIN_TOKEN } = environment;
  return { DATABASE_URL, RESUMEGATE_DATA_DIR, RESUMEGATE_ADMIN_TOKEN };
}
