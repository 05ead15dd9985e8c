import { Undo2 } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { PeriodDialog } from "@/components/decision/period-dialog";
import { Button } from "@/components/ui/button";
import { TextArea } from "@/components/ui/fields";

export function ReopenDialogs({ batchSize: count }: { batchSize: number }): ReactNode {
  const t = useTranslations("ways");
  const reason = <TextArea label={t("reason")} name="reason" required />;
  return (
    <>
      <PeriodDialog
        trigger={
          <Button>
            <Undo2 />
            {t("reopen.open")}
          </Button>
        }
        title={t("reopen.title")}
        description={t("reopen.description")}
        path="/reopenings"
      >
        {reason}
      </PeriodDialog>
      {count > 1 && (
        <PeriodDialog
          trigger={<Button>{t("reopen.batch.open", { count })}</Button>}
          title={t("reopen.batch.title")}
          description={t("reopen.batch.description", { count })}
          path="/reopenings"
          body={(values) => ({ ...values, wholeBatch: true })}
        >
          {reason}
        </PeriodDialog>
      )}
    </>
  );
}
