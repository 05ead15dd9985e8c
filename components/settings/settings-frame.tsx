"use client";

import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { NeedsRole } from "@/components/shell/current-user";
import { Link } from "@/components/ui/link";
import { PageHeading, PageTitle } from "@/components/ui/page-heading";
import type { Role } from "@/lib/protocol/access";

const TABS = [
  { name: "people", href: "/settings" },
  { name: "channels", href: "/settings/channels" },
  { name: "sources", href: "/settings/sources" },
  { name: "calendars", href: "/settings/calendars" },
] as const;

interface Props {
  tab: (typeof TABS)[number]["name"];
  lead?: string;
  role?: Role;
  children?: ReactNode;
}

/** What the pages under Settings share. */
export function SettingsFrame({ tab, lead, role = "admin", children }: Props): ReactNode {
  const t = useTranslations("settings");
  return (
    <div className="max-w-4xl space-y-4">
      <PageTitle>{tab === "people" ? t("title") : `${t(`tab.${tab}`)} · ${t("title")}`}</PageTitle>
      <PageHeading title={t("title")} />
      <nav aria-label={t("title")} className="flex flex-wrap gap-x-5 border-b border-line">
        {TABS.map(({ name, href }) => (
          <Link
            key={name}
            href={href}
            aria-current={name === tab ? "page" : undefined}
            className="-mb-px border-b-2 border-transparent py-2 font-medium text-muted hover:text-ink aria-[current]:border-action aria-[current]:text-ink"
          >
            {t(`tab.${name}`)}
          </Link>
        ))}
      </nav>
      {lead && <p className="max-w-3xl text-muted">{lead}</p>}
      <NeedsRole role={role}>{children}</NeedsRole>
    </div>
  );
}
