export const STAGE_KINDS = ["input", "compute", "save", "external"] as const;

export const REPEAT_SAFE_GROUNDS = [
  "read_only",
  "same_result",
  "content_keyed",
  "idempotency_key",
  "unique_constraint",
  "checks_destination",
] as const;

export const MOST_STAGES = 500;

export interface Stage {
  name: string;
  kind: (typeof STAGE_KINDS)[number];
  repeatSafe?: (typeof REPEAT_SAFE_GROUNDS)[number];
  /** The stages that have to be done before it. Without it, the one before in the list. */
  needs?: string[];
}

export const DEFAULT_STAGES: Stage[] = [
  { name: "fetch", kind: "input" },
  { name: "aggregate", kind: "compute" },
  { name: "save", kind: "save" },
  { name: "notify", kind: "external" },
];

const JAPANESE_NAMES = new Map([
  ["取得", "fetch"],
  ["集計", "aggregate"],
  ["保存", "save"],
  ["通知", "notify"],
]);

/** Two names with the same key name the same stage. */
export function stageKey(name: string): string {
  const normal = name.normalize("NFKC");
  return JAPANESE_NAMES.get(normal) ?? normal;
}

/** Picks what belongs to the stage of this name, such as its items. */
export function ofStage(name: string): (part: { stage: string }) => boolean {
  const key = stageKey(name);
  return ({ stage }) => stageKey(stage) === key;
}

/** The stage's position, or -1 where the job has no such stage. */
export function stageIndex(stages: readonly Stage[], name: string): number {
  const exact = stages.findIndex((stage) => stage.name === name);
  return exact >= 0 ? exact : stages.findIndex((stage) => stageKey(stage.name) === stageKey(name));
}

export function isWriting(stage: Stage): boolean {
  return stage.kind === "save" || stage.kind === "external";
}

export const isOnceOnly = (stage: Stage): boolean => isWriting(stage) && !stage.repeatSafe;

export function names(stages: readonly Stage[]): string[] {
  return stages.map((stage) => stage.name);
}

/** A poller or a sync: no stage minds a repeat, and each run covers what earlier ones missed. */
export function isSafeToRunAgain({ stages, catchUp }: { stages: Stage[]; catchUp?: "each" | "latest" }): boolean {
  return catchUp === "latest" && stages.every((stage) => !isWriting(stage) || stage.repeatSafe !== undefined);
}

export function isRepeatSafe(stages: Stage[], stage: string): boolean {
  return stages.some(({ name, repeatSafe }) => name === stage && repeatSafe);
}

export function isAmong(stageNames: string[], { name }: Stage): boolean {
  return stageNames.map(stageKey).includes(stageKey(name));
}

interface Ordered {
  stages: Stage[];
  run: string[];
  repeatStages: string[];
}

/** Whether doing the stage under this order, where it is done already, would be work done twice. */
export function mustNotRepeat(stage: Stage, { repeatStages }: Pick<Ordered, "repeatStages">): boolean {
  return isOnceOnly(stage) && !isAmong(repeatStages, stage);
}

/** The first stage that a job would do twice if it met this order by starting from its top. */
export function repeatedFromTop(order: Ordered): Stage | undefined {
  return order.stages.find((stage) => !order.run.includes(stage.name) && mustNotRepeat(stage, order));
}
