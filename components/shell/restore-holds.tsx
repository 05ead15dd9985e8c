"use client";

import { useTranslations } from "next-intl";
import { usePathname } from "next/navigation";
import { createContext, type ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { jobPath } from "@/lib/protocol/links";
import { useHasRole } from "./current-user";

const MOST_JOBS_NAMED = 10;

/** The jobs whose restored notepads nobody has confirmed. */
export const HeldNotepads = createContext<string[]>([]);

interface Props {
  accessLocked: boolean;
  notepads: string[];
  children: ReactNode;
}

/** Says above every page what a restore has left for a person to do, since jobs and people wait for it. */
export function RestoreHolds({ accessLocked, notepads, children }: Props): ReactNode {
  const t = useTranslations("restore");
  const isAdmin = useHasRole("admin");
  const path = usePathname();
  const review = (
    <Link href="/settings" className={buttonClass()}>
      {t("access.open")}
    </Link>
  );
  return (
    <HeldNotepads value={notepads}>
      {accessLocked && !(isAdmin && path === "/settings") && (
        <Notice tone="tone-amber" title={t("access.title")} actions={isAdmin && review} className="print:hidden">
          {t("access.effect")}
        </Notice>
      )}
      {notepads.length > 0 && (
        <Notice tone="tone-amber" title={t("notepads.title", { count: notepads.length })} className="print:hidden">
          <p>{t("notepads.effect")}</p>
          <ul className="flex flex-wrap gap-x-4 gap-y-1">
            {notepads.slice(0, MOST_JOBS_NAMED).map((job) => (
              <li key={job} className="min-w-0">
                <Link href={`${jobPath(job)}?tab=notepad`} className="font-medium underline">
                  {job}
                </Link>
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {children}
    </HeldNotepads>
  );
}
