/** Each role can do what those before it can. */
export const ROLES = ["viewer", "responder", "lead", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const TOKEN_KINDS = ["user", "job", "wall", "assistant"] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];

export const SHORTEST_PASSWORD = 10;

export interface Person {
  kind: "person";
  id: string;
  name: string;
  role: Role;
  /** Set where they act through an API token. */
  tokenId?: string;
}

export interface JobActor {
  kind: "job";
  id: string;
  name: string;
  /** Job keys; null for every job. */
  jobs: string[] | null;
}

/** An AI assistant. It reads and attaches findings, and never counts as a person. */
export interface Assistant extends Omit<JobActor, "kind"> {
  kind: "assistant";
}

export type Actor = Person | JobActor | Assistant | { kind: "wall" | "system"; id: string; name: string };

export interface UserView {
  id: string;
  name: string;
  email: string;
  role: Role;
  /** False until they have used their invitation, or single sign-on. */
  joined: boolean;
  /** They have signed in with single sign-on. */
  linked: boolean;
  /** By a restore, until an admin's review. */
  locked: boolean;
}

export interface TokenView {
  id: string;
  name: string;
  kind: TokenKind;
  user: { id: string; name: string } | null;
  jobs: string[] | null;
  createdBy: string;
  createdAt: string;
  locked: boolean;
}

/** What a link is for. The set-up link has no person yet: whoever opens it names the first admin. */
export type InvitationView = { kind: "setup" } | { kind: "invitation"; name: string; email: string; role: Role };

export interface SignOnView {
  /** What people call the provider. */
  name: string | null;
}

export type SignOnRefusal = "notInvited" | "unverified" | "denied" | "expired" | "failed";

/** By the sign-in library's error codes, and the one that a provider sends when someone cancels. */
const REFUSALS = new Map<string, SignOnRefusal>([
  ["signup_disabled", "notInvited"],
  ["account_not_linked", "notInvited"],
  ["email_not_found", "unverified"],
  ["access_denied", "denied"],
  ["state_mismatch", "expired"],
  ["state_not_found", "expired"],
]);

/** The code comes in the page's address, where anyone can write anything, so it only ever chooses among our own words. */
export function signOnRefusal(code: string | undefined): SignOnRefusal | null {
  return code ? (REFUSALS.get(code) ?? "failed") : null;
}
