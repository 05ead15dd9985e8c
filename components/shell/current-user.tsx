"use client";

import { Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import { createContext, use, type ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Role } from "@/lib/protocol/access";

/** The person who is signed in. It only shapes the page: the server checks each act again. */
export interface CurrentUser {
  id: string;
  name: string;
  role: Role;
  /** Their own role and those below it. */
  roles: Role[];
  hasPassword: boolean;
}

export const CurrentUserContext = createContext<CurrentUser | null>(null);

export function useCurrentUser(): CurrentUser {
  const user = use(CurrentUserContext);
  if (!user) throw new Error("The user is only known inside <AppShell>.");
  return user;
}

export function useHasRole(role: Role): boolean {
  return useCurrentUser().roles.includes(role);
}

/** Shows its children to those who have the role, and says why not to the others. */
export function NeedsRole({ role, children }: { role: Role; children?: ReactNode }): ReactNode {
  const t = useTranslations("common");
  const user = useCurrentUser();
  if (user.roles.includes(role)) return children;
  return <Notice icon={Lock}>{t("needsRole", { needed: t(`role.${role}`), own: t(`role.${user.role}`) })}</Notice>;
}
