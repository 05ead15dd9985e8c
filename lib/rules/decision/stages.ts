export const STAGE_KINDS = ["input", "compute", "save", "external"] as const;

export const REPEAT_SAFE_GROUNDS = [
  "read_only",
  "same_result",
  "content_keyed",
  "idempotency_key",
  "unique_constraint",
  "checks_destination",
] as const;

export interface Stage {
  name: string;
  kind: (typeof STAGE_KINDS)[number];
  repeatSafe?: (typeof REPEAT_SAFE_GROUNDS)[number];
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

/** The stage's position, or -1 where the job has no such stage. */
export function stageIndex(stages: readonly Stage[], name: string): number {
  const exact = stages.findIndex((stage) => stage.name === name);
  return exact >= 0 ? exact : stages.findIndex((stage) => stageKey(stage.name) === stageKey(name));
}

export function isWriting(stage: Stage): boolean {
  return stage.kind === "save" || stage.kind === "external";
}

export function names(stages: readonly Stage[]): string[] {
  return stages.map((stage) => stage.name);
}
