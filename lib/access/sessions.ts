import { oncePerProcess } from "@/lib/once-per-process";

/** What the rest of the code needs from the sign-in library. Pages reach it through here, and so do not bundle it. */
export interface Sessions {
  userId(headers: Headers): Promise<string | null>;
  /** Gives the Set-Cookie values. */
  signIn(email: string, password: string, headers: Headers): Promise<string[]>;
  signOut(headers: Headers): Promise<string[]>;
  hashPassword(password: string): Promise<string>;
}

const holder = oncePerProcess("sessions", () => ({ sessions: null as Sessions | null }));

export function setSessions(value: Sessions): void {
  holder.sessions = value;
}

export function sessions(): Sessions {
  if (!holder.sessions) throw new Error("Sign-in is not set up. Start Resumegate with `resumegate serve`.");
  return holder.sessions;
}
