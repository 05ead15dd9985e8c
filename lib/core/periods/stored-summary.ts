import type { Statement } from "@/lib/base/statement";
import type { Period as PeriodRecord } from "@/lib/platform/database/driver";
import type { PeriodRow } from "@/lib/protocol/periods";
import type { Breach } from "@/lib/rules/decision/ranges";
import type { StartRefusal } from "@/lib/rules/decision/report";
import { stageIndex, type Stage } from "@/lib/rules/decision/stages";
import type { JudgedRun, StageMark } from "@/lib/rules/decision/types";

export interface Summary extends Pick<PeriodRow, "stages" | "external" | "owner" | "stopReason" | "durationSeconds"> {
  stopStatement?: Statement;
  /** Set only where it has items. */
  items?: PeriodRow["items"];
  countsMayChange?: true;
  /** Set only while they make it a stop. */
  breaches?: Breach[];
  /** What an alert says of the run or the refused start behind a stop. */
  cause?: Pick<JudgedRun, "host" | "exitCode" | "beganAt"> & { refusal: StartRefusal | null };
}

// A healthy period has nothing to say but how far its stages are, and stores that as a list, at a sixth of the size.
// It does so while it runs too, because a row that shrinks leaves a hole in its page.

/** A stage is its name after a letter for its kind and one for its progress. What it needs is given by position. */
type ShortStage = string | [text: string, repeatSafe: Stage["repeatSafe"] | null, needs?: number[]];
type ShortSummary = [Summary["durationSeconds"], Summary["external"], ...ShortStage[]];

const KINDS = { i: "input", c: "compute", s: "save", e: "external" } as const;
const PROGRESS = { f: "finished", r: "running", n: "not_begun", x: "not_needed" } as const;
const LETTERS = new Map<string, string>(Object.entries(PROGRESS).map(([letter, progress]) => [progress, letter]));

function shortStage({ name, kind, repeatSafe, needs, progress }: StageMark, _: number, all: StageMark[]): ShortStage {
  const text = `${kind.charAt(0)}${LETTERS.get(progress) ?? ""}${name}`;
  if (needs) return [text, repeatSafe ?? null, needs.map((needed) => stageIndex(all, needed))];
  return repeatSafe ? [text, repeatSafe] : text;
}

const textOf = (short: ShortStage = ""): string => (typeof short === "string" ? short : short[0]);

function stageOf(short: ShortStage, _: number, all: ShortStage[]): StageMark {
  const [text, repeatSafe, positions] = typeof short === "string" ? [short] : short;
  const [kind, progress] = [KINDS[text[0] as keyof typeof KINDS], PROGRESS[text[1] as keyof typeof PROGRESS]];
  const needs = positions?.map((at) => textOf(all[at]).slice(2));
  return { name: text.slice(2), kind, ...(repeatSafe && { repeatSafe }), ...(needs && { needs }), progress };
}

export function summaryText(summary: Summary): string {
  const { stages, external, durationSeconds, ...rest } = summary;
  const saysMore = Object.values(rest).some((value) => value !== null && value !== undefined);
  if (saysMore || stages.some(({ progress }) => !LETTERS.has(progress))) return JSON.stringify(summary);
  return JSON.stringify([durationSeconds, external, ...stages.map(shortStage)]);
}

export function summaryOf({ summary }: Pick<PeriodRecord, "summary">): Summary {
  const stored = JSON.parse(summary) as Summary | ShortSummary;
  if (!Array.isArray(stored)) return stored;
  const [durationSeconds, external, ...stages] = stored;
  return { stages: stages.map(stageOf), external, owner: null, stopReason: null, durationSeconds };
}
