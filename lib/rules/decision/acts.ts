import type { Act } from "./types";

export type ActOf<Kind extends Act["kind"]> = Extract<Act, { kind: Kind }>;

export function actsOf<Kind extends Act["kind"]>(acts: readonly Act[], ...kinds: Kind[]): ActOf<Kind>[] {
  return acts.filter((act): act is ActOf<Kind> => (kinds as string[]).includes(act.kind));
}
