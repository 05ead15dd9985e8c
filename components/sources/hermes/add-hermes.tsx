import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { useBrowserValue } from "@/components/ui/use-browser-value";

export function AddHermes({ publicUrl }: { publicUrl: string | null }): ReactNode {
  const t = useTranslations("hermes.add");
  const origin = useBrowserValue(() => location.origin, "URL");
  return (
    <Card title={t("title")}>
      <div className="space-y-3 text-sm">
        <p>{t("lead")}</p>
        <CodeBlock
          label={t("command")}
          text={`RESUMEGATE_URL=${publicUrl ?? origin} RESUMEGATE_TOKEN=TOKEN resumegate sync hermes --watch`}
        />
        <p className="text-muted">{t("resumes")}</p>
      </div>
    </Card>
  );
}
