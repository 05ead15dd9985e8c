import { oncePerProcess } from "@/lib/base/once-per-process";
import type { SignOnView } from "@/lib/protocol/access";

/** What the rest of the code needs from the sign-in library. Pages reach it through here, and so do not bundle it. */
export interface Sessions {
  session(headers: Headers): Promise<{ id: string; userId: string } | null>;
  /** Gives the Set-Cookie values. */
  signIn(email: string, password: string, headers: Headers): Promise<string[]>;
  signOut(headers: Headers): Promise<string[]>;
  hashPassword(password: string): Promise<string>;
  verifyPassword(password: string, hash: string): Promise<boolean>;
  /** Null where it is not set up. */
  singleSignOn: SingleSignOn | null;
}

/** Where to send the browser, and the Set-Cookie values to send with it. */
export interface Redirect {
  url: string;
  cookies: string[];
}

export interface SingleSignOn extends SignOnView {
  /** `next` is a path of this site, to come back to. */
  start(next: string, headers: Headers): Promise<Redirect>;
  /** Takes the provider's answer. A refusal leads to the sign-in page, which says why. */
  finish(search: string, headers: Headers): Promise<Redirect>;
}

const holder = oncePerProcess("sessions", () => ({ sessions: null as Sessions | null }));

export function setSessions(value: Sessions): void {
  holder.sessions = value;
}

export function sessions(): Sessions {
  if (!holder.sessions) throw new Error("Sign-in is not set up. Start Resumegate with `resumegate serve`.");
  return holder.sessions;
}

export function signOnView(): SignOnView | null {
  const { singleSignOn } = sessions();
  return singleSignOn && { name: singleSignOn.name };
}
