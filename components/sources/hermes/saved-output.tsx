import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { Mono } from "@/components/ui/facts";
import type { AttemptEvidence } from "@/lib/protocol/hermes/views";

export function SavedOutput({ attempt }: { attempt: AttemptEvidence | undefined }): ReactNode {
  const t = useTranslations("hermes.output");
  const output = attempt?.output;
  if (attempt?.expired) return <p className="text-muted">{t("expired")}</p>;
  if (!output) return <p className="text-muted">{t(!attempt ? "noAttempt" : attempt.alive ? "notYet" : "none")}</p>;
  return (
    <>
      {output.silent && <p>{t("silent")}</p>}
      {output.text && (
        // The copy button inside it lets a keyboard scroll it.
        <div className="max-h-80 overflow-y-auto rounded-lg">
          <CodeBlock label={t("saved")} text={output.text} />
        </div>
      )}
      {output.cut && <p className="font-medium">{t("cut")}</p>}
      <p className="text-muted">
        <Mono>{output.file}</Mono>
      </p>
    </>
  );
}
