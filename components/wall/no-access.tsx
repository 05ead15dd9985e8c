import { Lock } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";

export function NoAccess(): ReactNode {
  const t = useTranslations("wall.refused");
  return (
    <div role="alert" className="m-auto flex max-w-[38em] flex-col items-center gap-[0.8em] text-center">
      <Lock className="text-[3em] text-muted" />
      <h1 className="text-[2em] font-semibold">{t("title")}</h1>
      <p className="leading-normal text-muted">{t("body")}</p>
      <a href="/sign-in?next=%2Fwall" className="link">
        {t("signIn")}
      </a>
    </div>
  );
}
