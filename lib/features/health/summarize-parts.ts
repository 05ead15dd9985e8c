import { PART_KINDS, PART_STATUSES, type KindHealth, type PartHealth } from "@/lib/protocol/health";

/** Of two with the same status, the one that has been silent for longer comes first. */
function worstFirst(a: KindHealth, b: KindHealth): number {
  return PART_STATUSES.indexOf(a.status) - PART_STATUSES.indexOf(b.status) || (a.at ?? "").localeCompare(b.at ?? "");
}

export function summarizeParts(parts: PartHealth[]): KindHealth[] {
  return PART_KINDS.flatMap((kind) => {
    const [worst] = parts.filter((part) => part.kind === kind).sort(worstFirst);
    return worst ? [{ kind, status: worst.status, at: worst.at }] : [];
  });
}
