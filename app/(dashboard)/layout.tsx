import type { ReactNode } from "react";
import { currentPerson } from "@/app/session";
import { AppShell } from "@/components/shell/app-shell";
import { RestoreHolds } from "@/components/shell/restore-holds";
import { jobsWithHeldNotepads } from "@/lib/core/notepad/notepad-hold";
import { connectorViews } from "@/lib/core/sources/connector";
import { watcherHealth } from "@/lib/features/watcher/health";
import { hasRole } from "@/lib/platform/access/actor";
import { hasPassword } from "@/lib/platform/access/change-password";
import { awaitsReview } from "@/lib/platform/access/locked-access";
import { ROLES } from "@/lib/protocol/access";

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const person = await currentPerson();
  // The page sends a stranger to sign in, because only it knows the address to come back to.
  if (!person) return children;
  const { id, name, role } = person;
  return (
    <AppShell
      user={{
        id,
        name,
        role,
        roles: ROLES.filter((held) => hasRole(person, held)),
        hasPassword: await hasPassword(id),
      }}
      connectors={connectorViews()}
      watcher={watcherHealth(new Date())}
    >
      <RestoreHolds accessLocked={await awaitsReview()} notepads={await jobsWithHeldNotepads()}>
        {children}
      </RestoreHolds>
    </AppShell>
  );
}
