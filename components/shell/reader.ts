import { createContext, use } from "react";
import type { Role } from "@/lib/platform/access/actor";

/** The person who is signed in. It only shapes the page: the server checks each act again. */
export interface Reader {
  id: string;
  name: string;
  role: Role;
  /** Their own role and those below it. */
  roles: Role[];
}

export const ReaderContext = createContext<Reader | null>(null);

export function useReader(): Reader {
  const reader = use(ReaderContext);
  if (!reader) throw new Error("The reader is only known inside <AppShell>.");
  return reader;
}

export function useHasRole(role: Role): boolean {
  return useReader().roles.includes(role);
}
