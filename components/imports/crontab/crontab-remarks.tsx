import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { CrontabImport } from "@/lib/protocol/crontab";

export function CrontabProblems({ problems }: Pick<CrontabImport, "problems">): ReactNode {
  const t = useTranslations("crontab");
  if (problems.length === 0) return null;
  return (
    <Notice role="alert" tone="tone-red" title={t("preview.problems", { count: problems.length })}>
      {problems.map(({ line, code, detail }) => (
        <p key={line}>
          <span className="font-medium">{t("preview.line", { line: String(line) })}: </span>
          {t(`problem.${code}`)} {detail && <span lang="en">{detail}</span>}
        </p>
      ))}
    </Notice>
  );
}

export function CrontabNotes({ notes }: Pick<CrontabImport, "notes">): ReactNode {
  const t = useTranslations("crontab");
  if (notes.length === 0) return null;
  return (
    <Notice tone="tone-amber" title={t("preview.notes")}>
      {notes.map(({ code, lines }) => (
        <p key={code}>
          {lines.length > 0 && (
            <span className="font-medium">
              {t("preview.lines", { count: lines.length, lines: lines.join(", ") })}:{" "}
            </span>
          )}
          {t(`note.${code}`)}
        </p>
      ))}
    </Notice>
  );
}
