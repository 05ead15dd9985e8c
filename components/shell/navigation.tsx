import { useTranslations } from "next-intl";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { useReader } from "./reader";

const PLACES = [
  { name: "triage", href: "/", within: /^\/(decision)?$/, role: "viewer" },
  { name: "handoffs", href: "/handoffs", within: /^\/(handoffs|shift)/, role: "viewer" },
  { name: "jobs", href: "/jobs", within: /^\/(jobs|connect)/, role: "viewer" },
  { name: "import", href: "/import", within: /^\/import/, role: "responder" },
  { name: "health", href: "/health", within: /^\/health/, role: "viewer" },
  { name: "wall", href: "/wall", within: /^\/wall/, role: "viewer" },
  { name: "audit", href: "/audit", within: /^\/audit/, role: "lead" },
  { name: "settings", href: "/settings", within: /^\/settings/, role: "admin" },
] as const;

export function Navigation(): ReactNode {
  const t = useTranslations("common.navigation");
  const path = usePathname();
  const { roles } = useReader();
  return (
    <nav aria-label={t("label")} className="flex gap-0.5 max-sm:order-last max-sm:-ml-2.5 max-sm:w-full max-sm:pb-1.5">
      {PLACES.filter(({ role }) => roles.includes(role)).map(({ name, href, within }) => (
        <Link
          key={name}
          href={href}
          aria-current={within.test(path) ? "page" : undefined}
          className="rounded-md px-2.5 py-1.5 text-sm font-medium text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink"
        >
          {t(name)}
        </Link>
      ))}
    </nav>
  );
}
