import { useLocale, useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { ChoiceField } from "@/components/ui/choice-field";
import { CodeBlock } from "@/components/ui/code-block";
import { wallLink } from "@/components/wall/wall-link";
import { LOCALES, LOCALE_NAMES } from "@/lib/i18n/locales";

export function WallLinkField({ token }: { token: string }): ReactNode {
  const t = useTranslations("wall.link");
  const [locale, setLocale] = useState(useLocale());
  return (
    <>
      <ChoiceField
        label={t("language")}
        value={locale}
        choices={LOCALES}
        word={(each) => LOCALE_NAMES[each]}
        onChange={setLocale}
      />
      <CodeBlock label={t("label")} text={wallLink(location.origin, token, locale)} />
    </>
  );
}
