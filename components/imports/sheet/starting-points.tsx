import { Download } from "lucide-react";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { SAMPLE_CSV } from "./sample-csv";

/** For a team that has no sheet yet. The reader's own language comes first. */
export function StartingPoints({ children }: { children: ReactNode }): ReactNode {
  const t = useTranslations("importing.format");
  const languages = useLocale() === "ja" ? (["ja", "en"] as const) : (["en", "ja"] as const);
  return (
    <Card title={t("title")}>
      <p className="mb-3 max-w-3xl text-sm text-muted">{t("body")}</p>
      <CodeBlock label="runs.csv" text={SAMPLE_CSV} />
      <div className="mt-3 flex flex-wrap gap-2">
        {languages.map((language) => (
          <a key={language} href={`/api/v1/imports/template?language=${language}`} download className={buttonClass()}>
            <Download />
            {t(`template.${language}`)}
          </a>
        ))}
        {children}
      </div>
    </Card>
  );
}
