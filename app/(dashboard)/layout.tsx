import type { ReactNode } from "react";
import { currentPerson } from "@/app/session";
import { AppShell } from "@/components/shell/app-shell";
import { ROLES, hasRole } from "@/lib/access/actor";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const person = await currentPerson();
  // The page sends a stranger to sign in, because only it knows the address to come back to.
  if (!person) return children;
  const { id, name, role } = person;
  return (
    <AppShell reader={{ id, name, role, roles: ROLES.filter((held) => hasRole(person, held)) }}>{children}</AppShell>
  );
}
