import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";

export function CrontabLink(): ReactNode {
  const t = useTranslations("crontab");
  return (
    <Link href="/connect/crontab" className={buttonClass()}>
      {t("title")}
    </Link>
  );
}

export const PINGS_PATH = "/import/healthchecks";

export function PingsLink(): ReactNode {
  const t = useTranslations("pings");
  return (
    <Link href={PINGS_PATH} className={buttonClass()}>
      {t("title")}
    </Link>
  );
}
