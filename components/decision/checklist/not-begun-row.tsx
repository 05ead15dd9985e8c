import { ListChecks } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useStageName } from "@/components/periods/use-stage-name";
import { Button } from "@/components/ui/button";

interface Props {
  stages: string[];
  busy: boolean;
  onConfirm: () => void;
}

export function NotBegunRow({ stages, busy, onConfirm }: Props): ReactNode {
  const t = useTranslations();
  const names = stages.map(useStageName()).join(t("common.listSeparator"));
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-t border-line bg-canvas px-4 py-2">
      <p className="min-w-0 flex-1 basis-56 text-sm wrap-anywhere">{t("gate.notBegun.lead", { stages: names })}</p>
      <Button busy={busy} onClick={onConfirm}>
        {!busy && <ListChecks />}
        {t("gate.notBegun.confirm", { count: stages.length })}
      </Button>
    </div>
  );
}
