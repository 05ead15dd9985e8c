import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { EffectBadge } from "@/components/periods/effect-badge";
import { Badge } from "@/components/ui/badge";
import { Reference } from "@/components/ui/linked-text";
import { Time } from "@/components/ui/time";
import type { Artifact, Effect, Input } from "@/lib/rules/decision/report";

const MOST_EFFECTS = 10;
const DOUBTFUL_FIRST = { unknown: 0, not_done: 1, confirmed: 2 };
const CHECK_TONES = { passed: "tone-blue", failed: "tone-red", unchecked: "tone-gray" } as const;
const DETAILS = "flex flex-wrap items-center gap-x-2.5 gap-y-0.5 text-xs text-muted";

function NotRecorded(): ReactNode {
  return <span className="text-muted">{useTranslations("common")("notRecorded")}</span>;
}

export function InputValue({ input }: { input: Input }): ReactNode {
  const t = useTranslations("decision.value");
  const { id, rows, modifiedAt, emptyConfirmed } = input;
  if (!id && rows === undefined && !modifiedAt && !emptyConfirmed) return <NotRecorded />;
  return (
    <>
      {id && <Reference text={id} />}
      <span className={DETAILS}>
        {rows !== undefined && <span>{t("rows", { count: rows })}</span>}
        {emptyConfirmed && <span>{t("emptyConfirmed")}</span>}
        {modifiedAt && <span>{t.rich("modified", { time: () => <Time at={modifiedAt} /> })}</span>}
      </span>
    </>
  );
}

export function ArtifactValue({ artifact }: { artifact: Artifact }): ReactNode {
  const t = useTranslations("decision.value");
  const { location, period, check, sha256 } = artifact;
  if (!location && !period && !check && !sha256) return <NotRecorded />;
  return (
    <>
      {location && <Reference text={location} />}
      <span className={DETAILS}>
        {check && <Badge tone={CHECK_TONES[check]}>{t(`check.${check}`)}</Badge>}
        {period && <span>{t("forPeriod", { period })}</span>}
        {sha256 && <span title={sha256}>SHA-256 {sha256.slice(0, 12)}…</span>}
      </span>
    </>
  );
}

export function EffectsValue({ effects }: { effects: Effect[] }): ReactNode {
  const t = useTranslations("decision.value");
  if (effects.length === 0) return <NotRecorded />;
  const shown = effects.toSorted((a, b) => DOUBTFUL_FIRST[a.state] - DOUBTFUL_FIRST[b.state]).slice(0, MOST_EFFECTS);
  return (
    <ul className="space-y-1">
      {shown.map(({ stage, key, state, ref }) => (
        <li key={`${stage}\n${key}`} className="flex flex-wrap items-center gap-x-2 gap-y-0.5">
          <EffectBadge state={state} />
          {key !== "default" && <span className="text-xs text-muted">{key}</span>}
          {ref && <Reference text={ref} />}
        </li>
      ))}
      {effects.length > shown.length && (
        <li className="text-xs text-muted">{t("moreEffects", { count: effects.length - shown.length })}</li>
      )}
    </ul>
  );
}
