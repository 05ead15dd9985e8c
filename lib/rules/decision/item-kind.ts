import { type CustomCheck, FIXED_ITEMS, type JobRules } from "./types";

export type ItemKind =
  | { kind: (typeof FIXED_ITEMS)[number]; stage?: undefined }
  | { kind: "saved" | "sent"; stage: string }
  | { kind: "custom"; check: CustomCheck };

/** Reads an item's code. One that the job no longer has, as in its history, keeps its code as its words. */
export function itemKind(item: string, { stages, checks }: Pick<JobRules, "stages" | "checks">): ItemKind {
  const fixed = FIXED_ITEMS.find((kind) => kind === item);
  if (fixed) return { kind: fixed };
  const stage = stages.find(({ name }) => item === `done:${name}`);
  if (stage) return { kind: stage.kind === "external" ? "sent" : "saved", stage: stage.name };
  return { kind: "custom", check: checks.find(({ id }) => item === `check:${id}`) ?? { id: item, question: item } };
}
