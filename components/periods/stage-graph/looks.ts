import {
  Check,
  CircleDashed,
  CircleHelp,
  Cpu,
  Download,
  LoaderCircle,
  Minus,
  Play,
  Recycle,
  Repeat,
  Save,
  Send,
  X,
  type LucideIcon,
} from "lucide-react";
import type { Tone } from "@/components/ui/badge";
import { groupBy } from "@/lib/base/collections";
import type { Translator } from "@/lib/i18n/translator";
import { isLine, withDownstream, withUpstream } from "@/lib/rules/decision/stage-graph";
import { isWriting, names, type Stage } from "@/lib/rules/decision/stages";
import type { StageMark, StageProgress } from "@/lib/rules/decision/types";

/** One thing that is said of a stage. */
export interface StageLook {
  word: string;
  tone: Tone;
  icon: LucideIcon;
  hollow?: boolean;
}

/** The first gives a stage's box its colour. */
export type LooksOf<Each> = (stage: Each) => [StageLook, ...StageLook[]];

/** What needs the reader most comes first. */
const PROGRESS_LOOKS: Record<StageProgress, Omit<StageLook, "word">> = {
  failed: { tone: "tone-red", icon: X },
  in_doubt: { tone: "tone-amber", icon: CircleHelp },
  running: { tone: "tone-blue", icon: LoaderCircle },
  not_begun: { tone: "tone-gray", icon: CircleDashed, hollow: true },
  finished: { tone: "tone-gray", icon: Check },
  reused: { tone: "tone-gray", icon: Recycle },
  not_needed: { tone: "tone-gray", icon: Minus, hollow: true },
};

const WORST_FIRST = Object.keys(PROGRESS_LOOKS) as StageProgress[];

/** The stages that have each progress, the worst first. */
export function byProgress(stages: StageMark[]): [StageProgress, string[]][] {
  const groups = groupBy(stages, ({ progress }) => progress);
  return WORST_FIRST.filter((each) => groups.has(each)).map((each) => [each, names(groups.get(each) ?? [])]);
}

export const needsAttention = ({ progress }: StageMark): boolean => PROGRESS_LOOKS[progress].tone !== "tone-gray";

/** Where else a graph has stopped. A line stops in one place, whatever that leaves in doubt further on. */
export function otherStopStages(stages: StageMark[], named: StageMark | undefined): string[] {
  const troubled = stages.filter(({ progress }) => progress === "failed" || progress === "in_doubt");
  if (!named || troubled.length < 2 || isLine(stages)) return [];
  const onItsWay = [...withUpstream(stages, [named.name]), ...withDownstream(stages, [named.name])];
  return names(troubled).filter((name) => !onItsWay.includes(name));
}

export const progressLook = (t: Translator, { progress }: StageMark): StageLook => ({
  ...PROGRESS_LOOKS[progress],
  word: t(`states.progress.${progress}`),
});

export const willRunLook = (word: string): StageLook => ({ word, tone: "tone-blue", icon: Play });

/** For a stage that a resume does not run. One that the job left out has nothing to reuse. */
export function leftAloneLook(t: Translator, stage: StageMark, reused: string): StageLook {
  return stage.progress === "not_needed"
    ? { ...PROGRESS_LOOKS.not_needed, word: t("graph.mark.notRun") }
    : { ...PROGRESS_LOOKS.reused, word: reused };
}

const KIND_ICONS = { input: Download, compute: Cpu, save: Save, external: Send };

/** What a stage does. Only those that must not be repeated are filled in. */
export function kindLooks(t: Translator, stage: Stage): [StageLook, ...StageLook[]] {
  const { kind, repeatSafe } = stage;
  const hollow = !isWriting(stage) || !!repeatSafe;
  const does: StageLook = { word: t(`states.kind.${kind}`), tone: "tone-gray", icon: KIND_ICONS[kind], hollow };
  return repeatSafe ? [does, { word: t("graph.mark.repeatSafe"), tone: "tone-gray", icon: Repeat }] : [does];
}
