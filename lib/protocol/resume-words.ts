import type { graph } from "@/lib/i18n/en/graph";
import type { Translator } from "@/lib/i18n/translator";
import { wordStages } from "@/lib/i18n/word-stages";
import { wordStage } from "@/lib/i18n/word-statement";
import { withDownstream, type GraphStage } from "@/lib/rules/decision/stage-graph";

/** As much of a resume as a sentence needs. */
export interface ResumeExtent {
  fromStage: string;
  /** The stages that it runs. Set only where they are not just `fromStage` and all that depends on it. */
  run?: string[];
}

export function extentOf({ stages, run }: { stages: readonly GraphStage[]; run: string[] }): ResumeExtent {
  const [fromStage = ""] = run;
  const implied = withDownstream(stages, [fromStage]);
  const isImplied = implied.length === run.length && implied.every((name) => run.includes(name));
  return isImplied ? { fromStage } : { fromStage, run };
}

type Paths<Messages> = {
  [Key in keyof Messages & string]: Messages[Key] extends string ? Key : `${Key}.${Paths<Messages[Key]>}`;
}[keyof Messages & string];

/** A message that says "from {stage}", and has a twin under `graph.named` that names the stages instead. */
export type ResumeMessage = Paths<typeof graph.named>;

/** Says "from X" only where that is the whole truth. */
export function wordResume(
  t: Translator,
  message: ResumeMessage,
  { fromStage, run }: ResumeExtent,
  { name = "", time = "", system = "" }: Partial<Record<"name" | "time" | "system", string>> = {},
): string {
  const values = { name, time, system };
  return run
    ? t(`graph.named.${message}`, { ...values, stages: wordStages(t, run), count: run.length })
    : t(message, { ...values, stage: wordStage(t, fromStage) });
}
