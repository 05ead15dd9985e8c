import type { ReactNode } from "react";
import { requirePerson } from "@/app/session";
import { SettingsScreen } from "@/components/settings/access/settings-screen";
import { hasRole } from "@/lib/platform/access/actor";
import { listTokens } from "@/lib/platform/access/tokens";
import { listUsers } from "@/lib/platform/access/users";

export default async function SettingsPage(): Promise<ReactNode> {
  const person = await requirePerson("/settings");
  const [users, tokens] = hasRole(person, "admin")
    ? await Promise.all([listUsers(person), listTokens(person)])
    : [[], []];
  return <SettingsScreen users={users} tokens={tokens} />;
}
