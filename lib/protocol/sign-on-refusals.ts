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
