import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { ShortList } from "@/components/ui/disclosure";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { Byline } from "@/components/ui/time";
import type { RememberedMapping } from "@/lib/protocol/imports";
import { useFieldName, useMeaningName } from "./field-words";

const SHOWN = 5;

interface Props {
  remembered: RememberedMapping;
  onForgotten?: () => void;
}

function ForgetMapping({ remembered: { id, headers }, onForgotten }: Props): ReactNode {
  const t = useTranslations("importing.remembered");
  async function forget(): Promise<void> {
    await callApi("DELETE", `/imports/mappings/${id}`);
    onForgotten?.();
  }
  return (
    <FormDialog
      trigger={<Button>{t("forget")}</Button>}
      title={t("forgetTitle")}
      description={t("forgetLead")}
      submitLabel={t("forget")}
      onSubmit={forget}
    >
      <p className="text-sm wrap-anywhere">{t("headers", { headers: headers.join(" · ") })}</p>
    </FormDialog>
  );
}

export function RememberedNotice(props: Props): ReactNode {
  const t = useTranslations("importing.remembered");
  return (
    <Notice role="status" tone="tone-blue" title={t("used")} actions={<ForgetMapping {...props} />}>
      <p>{t("usedHint")}</p>
      <Byline name={props.remembered.by} at={props.remembered.savedAt} />
    </Notice>
  );
}

export function RememberedMappings({ mappings }: { mappings: RememberedMapping[] }): ReactNode {
  const t = useTranslations("importing");
  const fieldName = useFieldName();
  const meaningName = useMeaningName();
  if (mappings.length === 0) return null;

  const pairsOf = ({ mapping, words }: RememberedMapping): string[] => [
    ...Object.entries(mapping).map(
      ([header, field]) => `${header} → ${field ? fieldName(field) : t("columns.leaveOut")}`,
    ),
    ...Object.entries(words).flatMap(([field, meanings]) =>
      Object.entries(meanings).map(([word, meaning]) => `${word} → ${meaningName(field, meaning)}`),
    ),
  ];
  return (
    <Card title={t("remembered.title")}>
      <p className="mb-1 max-w-3xl text-sm text-muted">{t("remembered.lead")}</p>
      <ShortList items={mappings} shown={SHOWN} className="divide-y divide-line text-sm empty:hidden">
        {(remembered) => (
          <li key={remembered.id} className="flex flex-wrap items-center gap-x-3 gap-y-2 py-2">
            <div className="min-w-0 flex-1 basis-66 space-y-1.5 wrap-anywhere">
              <p className="font-medium">{remembered.headers.join(" · ")}</p>
              <ul className="flex flex-wrap gap-1.5 text-xs">
                {pairsOf(remembered).map((pair, index) => (
                  <li key={index} className="rounded-md border border-line px-1.5 py-0.5">
                    {pair}
                  </li>
                ))}
              </ul>
              <Byline name={remembered.by} at={remembered.savedAt} />
            </div>
            <ForgetMapping remembered={remembered} />
          </li>
        )}
      </ShortList>
    </Card>
  );
}
