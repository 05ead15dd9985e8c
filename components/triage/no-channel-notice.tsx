import { BellOff } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useHasRole } from "@/components/shell/reader";
import { buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";

export function NoChannelNotice(): ReactNode {
  const t = useTranslations("alerts.noChannel");
  const admin = useHasRole("admin");
  const add = (
    <Link href="/settings/channels" className={buttonClass({ size: "small" })}>
      {t("action")}
    </Link>
  );
  return (
    <Notice tone="tone-amber" icon={BellOff} actions={admin && add}>
      <p>
        {t("body")} {!admin && t("askAdmin")}
      </p>
    </Notice>
  );
}
