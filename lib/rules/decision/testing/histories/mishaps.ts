import { isWriting, type Stage } from "@/lib/rules/decision/stages";
import type { Dice } from "./dice";

/** A stage that does not write has only the first. */
export const MOMENTS = ["before", "half_written", "written"] as const;
export type Moment = (typeof MOMENTS)[number];

const BLOWS = [
  "command fails",
  "command fails",
  "command killed",
  "runner killed",
  "runner and command killed",
  "another start",
] as const;

const TROUBLES = [
  "outage",
  "outage",
  "lost reply",
  "lost reply",
  "foreign reply",
  "refused token",
  "hung server",
  "runner killed at a request",
] as const;

export type Blow = (typeof BLOWS)[number];
export type Trouble = (typeof TROUBLES)[number] | "server killed";

/** What is to go wrong in one start or resume. A part that the run never reaches does not strike, and is not counted. */
export interface Mishap {
  inCommand?: { blow: Blow; stage: string; moment: Moment };
  /** It strikes `count` requests in a row, after the first `after` have got through. */
  onLine?: { trouble: Trouble; after: number; count: number };
}

/** The server is slow to come back, and its death troubles every job. */
const SERVER_DIES_ONE_IN = 30;

export function drawMishap(dice: Dice, stages: Stage[]): Mishap {
  const stage = dice.pick(stages);
  const inCommand = {
    blow: dice.pick(BLOWS),
    stage: stage.name,
    moment: isWriting(stage) ? dice.pick(MOMENTS) : MOMENTS[0],
  };
  const onLine = {
    trouble: dice.oneIn(SERVER_DIES_ONE_IN) ? ("server killed" as const) : dice.pick(TROUBLES),
    after: dice.pick([0, 0, 0, 1, 1, 2, 3, 4]),
    count: dice.pick([1, 2, Infinity, Infinity]),
  };
  return { ...(dice.below(5) < 3 && { inCommand }), ...(dice.below(5) < 3 && { onLine }) };
}
