import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { ShortList } from "@/components/ui/disclosure";
import { useTranslator } from "@/components/ui/preferences-context";
import type { Translator } from "@/lib/i18n/translator";
import { wordFew, wordStages } from "@/lib/i18n/word-stages";
import { wordStage } from "@/lib/i18n/word-statement";
import { isLine, needsOf, stageNamed } from "@/lib/rules/decision/stage-graph";
import type { Stage } from "@/lib/rules/decision/stages";

const MOST_NAMED = 8;

/** Whether `StageWords` says all that there is to say of them. */
export const isWordedInFull = (stages: Stage[]): boolean => stages.length <= MOST_NAMED + 1 && isLine(stages);

const withKind = (t: Translator, { name, kind }: Stage): string =>
  `${wordStage(t, name)} (${t(`states.kind.${kind}`)})`;

/** Each stage with what it does. Arrows stand only between the stages of a line. */
export function StageWords({ stages, between = " → " }: { stages: Stage[]; between?: string }): ReactNode {
  const t = useTranslator();
  const words = stages.map((stage) => withKind(t, stage));
  return isWordedInFull(stages) ? words.join(between) : wordFew(t, words, MOST_NAMED);
}

interface ChangeProps {
  side: "now" | "proposed";
  stages: Stage[];
  other: Stage[];
}

/** One side of a change of stages. Unless both sides are short lines, it has only the stages in which they differ. */
export function StageChange({ side, stages, other }: ChangeProps): ReactNode {
  const t = useTranslator();
  if (isWordedInFull(stages) && isWordedInFull(other)) return <StageWords stages={stages} between={"\n"} />;
  const factsIn = (list: Stage[], name: string): string => {
    const stage = stageNamed(list, name);
    return JSON.stringify([stage?.name, stage?.kind, stage?.repeatSafe, needsOf(list, name).sort()]);
  };
  const differing = stages.filter(({ name }) => factsIn(stages, name) !== factsIn(other, name));
  const same = stages.length - differing.length;
  if (differing.length === 0)
    return stages.length === other.length ? t("graph.change.reordered") : t("graph.change.same", { count: same });
  return (
    <>
      <ShortList items={differing} shown={MOST_NAMED} className="space-y-1 wrap-anywhere">
        {(stage) => {
          const [needs, otherNeeds] = [needsOf(stages, stage.name), needsOf(other, stage.name)];
          // The needs that differ come first, so that cutting the list short does not hide them.
          needs.sort((a, b) => +otherNeeds.includes(a) - +otherNeeds.includes(b));
          return (
            <li key={stage.name}>
              {withKind(t, stage)}{" "}
              {!stageNamed(other, stage.name) && <Badge tone="tone-amber">{t(`graph.change.only.${side}`)}</Badge>}
              <span className="block text-xs text-muted">
                {stage.repeatSafe && `${t("graph.mark.repeatSafe")} · `}
                {needs.length > 0 ? t("graph.needs", { stages: wordStages(t, needs) }) : t("graph.form.needsNothing")}
              </span>
            </li>
          );
        }}
      </ShortList>
      {same > 0 && <p className="mt-1 text-xs text-muted">{t("graph.change.same", { count: same })}</p>}
    </>
  );
}
