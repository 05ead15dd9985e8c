import { Check } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { FailureNotice } from "@/components/ui/failure-notice";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Corrections } from "./corrections";
import { ImportPreview } from "./import-preview";
import { ProgressBar } from "./progress-bar";
import type { Attempt } from "./use-import";

const MOST_WARNINGS = 20;

function Warnings({ warnings }: { warnings: string[] }): ReactNode {
  const t = useTranslations("importing");
  if (warnings.length === 0) return null;
  return (
    <Notice tone="tone-amber" title={t("warnings", { count: warnings.length })}>
      {warnings.slice(0, MOST_WARNINGS).map((warning, index) => (
        <p key={index} lang="en" className="wrap-anywhere">
          {warning}
        </p>
      ))}
    </Notice>
  );
}

function Failure({ attempt: { failure, dryRun, layout } }: { attempt: Attempt }): ReactNode {
  const t = useTranslations("importing");
  // The columns' own card says what is missing.
  if (!failure || (failure.code === "bad_input" && layout?.missing.length)) return null;
  const cutOff = !dryRun && ["offline", "unavailable"].includes(failure.code) ? t("cutOff") : undefined;
  const title = failure.code === "bad_input" ? t("refused") : failure.code === "too_large" ? t("tooLarge") : cutOff;
  return <FailureNotice failure={failure} title={title} className="wrap-anywhere" />;
}

export function ImportOutcome({ attempt, onImport }: { attempt: Attempt; onImport: () => void }): ReactNode {
  const t = useTranslations("importing");
  const { progress, answer, dryRun } = attempt;
  if (progress) return <ProgressBar progress={progress} dryRun={dryRun} />;
  if (!answer) return <Failure attempt={attempt} />;
  const { accepted, duplicates, records = [] } = answer;
  return (
    <>
      {!dryRun && (
        <Notice
          role="status"
          tone="tone-blue"
          icon={Check}
          title={t("done", { accepted, duplicates })}
          actions={
            <Link href="/" className={buttonClass({ variant: "primary" })}>
              {t("toTriage")}
            </Link>
          }
        >
          {t("doneHint")}
        </Notice>
      )}
      <Warnings warnings={answer.warnings} />
      {dryRun && (
        <Card
          flush
          title={t("found", { count: accepted + duplicates })}
          className="pt-1.5"
          aside={
            accepted > 0 && (
              <Button variant="primary" onClick={onImport}>
                {t("submit", { count: accepted })}
              </Button>
            )
          }
        >
          {duplicates > 0 && (
            <p className="px-4 pb-2 text-sm text-muted">
              {t(accepted > 0 ? "someNew" : "nothingNew", { accepted, duplicates })}
            </p>
          )}
          <ImportPreview records={records} total={accepted + duplicates} />
        </Card>
      )}
      <Corrections answer={answer} stored={!dryRun || accepted === 0} />
    </>
  );
}
