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
    <nav
      aria-label={t("label")}
      className="flex flex-wrap gap-0.5 max-lg:order-last max-lg:w-full max-lg:pb-1.5 max-sm:grid max-sm:grid-cols-4 sm:max-lg:-ml-2.5"
    >
      {PLACES.filter(({ role }) => roles.includes(role)).map(({ name, href, within }) => (
        <Link
          key={name}
          href={href}
          aria-current={within.test(path) ? "page" : undefined}
          className="rounded-md py-1.5 text-center text-sm font-medium whitespace-nowrap sm:px-2.5 text-muted hover:text-ink aria-[current]:bg-sunken aria-[current]:text-ink"
        >
          {t(name)}
        </Link>
      ))}
    </nav>
  );
}
