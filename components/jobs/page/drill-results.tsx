import { Check, CircleHelp, Minus, X } from "lucide-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { runnerSnippet } from "@/components/jobs/snippets";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code-block";
import { Notice } from "@/components/ui/notice";
import { Ago, Byline } from "@/components/ui/time";
import { useStatement } from "@/components/ui/use-statement";
import type { DrillView } from "@/lib/protocol/drills";

const LOOKS = {
  passed: { tone: "tone-green", icon: Check },
  failed: { tone: "tone-red", icon: X },
  skipped: { tone: "tone-gray", icon: Minus },
  cannot_tell: { tone: "tone-amber", icon: CircleHelp },
} as const;

// A pass by other stages than the job has now is no longer shown as one.
const OUTDATED_PASS = { tone: "tone-gray", hollow: true } as const;

function Results({ drill }: { drill: DrillView }): ReactNode {
  const t = useTranslations("job.drills");
  const say = useStatement();
  const refuses = drill.destinationRefusesDuplicates;
  return (
    <>
      <ul className="space-y-3">
        {drill.results.map(({ drill: name, outcome, detail, detailStatement }) => (
          <li key={name}>
            <p className="flex items-start justify-between gap-3 font-medium">
              {t(`drill.${name}`)}
              <Badge {...LOOKS[outcome]} {...(drill.outdated && outcome === "passed" && OUTDATED_PASS)}>
                {t(`outcome.${outcome}`)}
              </Badge>
            </p>
            <p className="mt-0.5 text-xs wrap-anywhere text-muted">{say(detailStatement ?? detail)}</p>
          </li>
        ))}
      </ul>
      <p className="border-t border-line pt-3">
        {t(`duplicates.${refuses === null ? "unknown" : refuses ? "refused" : "taken"}`)}
      </p>
      <Byline name={drill.host} at={drill.at} />
    </>
  );
}

export function DrillResults({ job, drill }: { job: string; drill: DrillView | null }): ReactNode {
  const t = useTranslations("job.drills");
  const wanting = !drill ? "never" : drill.outdated ? "outdated" : null;
  const age = drill && (
    <span className="text-xs text-muted">
      <Ago at={drill.at} />
    </span>
  );
  return (
    <Card title={t("title")} aside={age}>
      <div className="space-y-3 text-sm">
        {wanting && (
          <>
            <Notice tone="tone-amber" title={t(`${wanting}.title`)}>
              {t(`${wanting}.body`)}
            </Notice>
            <CodeBlock label={t("command")} text={runnerSnippet("drill", job)} />
          </>
        )}
        {drill && <Results drill={drill} />}
      </div>
    </Card>
  );
}
