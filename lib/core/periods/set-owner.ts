import type { Author } from "@/lib/rules/decision/types";
import { changeRow, type Period } from "./period";

/** The one way to say who has a stop, for taking it and for a hand-off: the later one wins. Null for nobody. */
export function setOwner(period: Period, owner: Author | null, now: Date): void {
  changeRow(period, { owner: owner?.name ?? null, ownerId: owner?.id ?? null, ownedAt: owner && now });
  period.unsaved.owner = owner ? "assigned" : "released";
}
