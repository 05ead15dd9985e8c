import { ExternalLink } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useConnectors } from "@/components/shell/connectors";
import { buttonClass } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useStatement } from "@/components/ui/use-statement";
import type { JobEvidence } from "@/lib/protocol/attempts";
import { isWriting, type Stage } from "@/lib/rules/decision/stages";

const MOST_STAGES_NAMED = 5;

export function useSystemTitle(kind: string): string {
  return useConnectors()(kind)?.title ?? kind;
}

/** The address comes from another system, so only a web address is a link. */
export const isLink = (url: string | undefined): url is string => /^https?:\/\//i.test(url ?? "");

export function OpenThere({ kind, url }: { kind: string; url: string | undefined }): ReactNode {
  const t = useTranslations("attempts");
  const system = useSystemTitle(kind);
  return (
    isLink(url) && (
      <a href={url} target="_blank" rel="noreferrer" className={buttonClass({ size: "small" })}>
        <ExternalLink className="size-3.5" />
        {t("open", { system })}
      </a>
    )
  );
}

interface Props {
  kind: string;
  evidence: Pick<JobEvidence, "warnings" | "notStarting" | "cannotResume" | "retries">;
  unlisted?: boolean;
  stages?: Stage[];
}

/** What stands in the way of a job in its own system. */
export function JobWarnings({ kind, evidence, unlisted, stages = [] }: Props): ReactNode {
  const t = useTranslations("attempts");
  const word = useStatement();
  const system = useSystemTitle(kind);
  const { warnings, notStarting, cannotResume, retries } = evidence;
  if (unlisted) {
    return (
      <Notice tone="tone-amber" title={t("unlisted.title", { system })}>
        {t("unlisted.body", { system })}
      </Notice>
    );
  }
  const retried = stages.filter(
    (stage) => isWriting(stage) && !stage.repeatSafe && retries?.stages.includes(stage.name),
  );
  const named = retried.slice(0, MOST_STAGES_NAMED).map(({ name }) => name);
  return (
    <>
      {notStarting && (
        <Notice tone="tone-amber" title={t("notStarting", { system })}>
          {word(notStarting)}
        </Notice>
      )}
      {cannotResume && !notStarting && (
        <Notice tone="tone-amber" title={t("cannotResume", { system })}>
          {word(cannotResume)}
        </Notice>
      )}
      {retries && retried.length > 0 && (
        <Notice tone="tone-amber" title={t("retries.title", { system })}>
          {stages.length > 1 && (
            <p className="wrap-anywhere">
              {t("retries.stages", { names: named.join(", "), others: retried.length - named.length })}
            </p>
          )}
          <p>{word(retries.advice)}</p>
        </Notice>
      )}
      {warnings.map((warning) => (
        <Notice key={warning.text}>{word(warning)}</Notice>
      ))}
    </>
  );
}
