"use client";

import { Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Role } from "@/lib/platform/access/actor";
import { useReader } from "./reader";

/** Shows its children to those who have the role, and says why not to the others. */
export function NeedsRole({ role, children }: { role: Role; children?: ReactNode }): ReactNode {
  const t = useTranslations("common");
  const reader = useReader();
  if (reader.roles.includes(role)) return children;
  return <Notice icon={Lock}>{t("needsRole", { needed: t(`role.${role}`), own: t(`role.${reader.role}`) })}</Notice>;
}
