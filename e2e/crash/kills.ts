import { createHash } from "node:crypto";
import type { Behaviour } from "@/examples/daily-report/chat/routes.mjs";
import type { Point } from "./trapped-run";

export type Victim = "runner" | "stage" | "server";

export interface Kill {
  point: Point;
  /** Where the stage that runs beside the point's own is held meanwhile. */
  beside?: Point;
  victims: Victim[];
  /** What becomes of the chat's history at the kill. */
  history: Behaviour | null;
}

const VICTIMS: Victim[][] = [
  ["runner"],
  ["stage"],
  ["server"],
  ["runner", "stage"],
  ["runner", "server"],
  ["stage", "server"],
  ["runner", "stage", "server"],
];
const UNREADABLE: Behaviour[] = [{ historyReadable: false }, { historyBlank: true }];
const ONE_IN = 8;

export const describeKill = ({ point, victims }: Pick<Kill, "point" | "victims">) =>
  `${victims.join("+")} at "${point.name}"`;

function canDie(victim: Victim, point: Point): boolean {
  if (victim === "stage") return Boolean(point.stage ?? point.child);
  // A runner that dies before it has asked for anything is a missed start, and leaves no period to recover.
  return victim === "server" || point.name !== "runner: lease about to be sent";
}

/**
 * Each point with each set of the processes that live there. The seed orders them, and picks whose history is lost, and
 * how far the other of two `siblings` has come.
 */
export function planKills(points: Point[], seed: string, siblings: string[]): Kill[] {
  const draw = (kill: Pick<Kill, "point" | "victims">, purpose: string) =>
    createHash("sha256")
      .update(`${seed} ${purpose} ${describeKill(kill)}`)
      .digest()
      .readUInt32BE();
  const besideOf = (kill: Pick<Kill, "point" | "victims">) => {
    const others = points.filter(({ stage = "" }) => siblings.includes(stage) && stage !== kill.point.stage);
    return siblings.includes(kill.point.stage ?? "") ? others[draw(kill, "beside") % others.length] : undefined;
  };
  return points
    .flatMap((point) => VICTIMS.map((victims) => ({ point, victims })))
    .filter(({ point, victims }) => victims.every((victim) => canDie(victim, point)))
    .map((kill) => ({ ...kill, history: UNREADABLE[draw(kill, "history") % (ONE_IN * UNREADABLE.length)] ?? null }))
    .map((kill) => ({ ...kill, beside: besideOf(kill) }))
    .sort((one, other) => draw(one, "order") - draw(other, "order"));
}

/** A stage that has only just been started is held too, or it would race the kill. */
export function holdsOf({ point: { name, child }, beside }: Kill): string[] {
  return child ? [name, `${child}: starts`] : [name, ...(beside ? [beside.name] : [])];
}
