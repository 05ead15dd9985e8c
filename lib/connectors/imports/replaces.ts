import type { FieldChange } from "@/lib/protocol/imports";
import type { Report } from "@/lib/rules/decision/report";
import { allBefore, stageNamed } from "@/lib/rules/decision/stage-graph";
import type { Stage } from "@/lib/rules/decision/stages";

const TIMES = ["startedAt", "lastSeenAt", "input.modifiedAt"];
/** These only repeat another field. */
const TRANSLATIONS = ["reasonStatement", "noteStatements"];
const LONGEST_VALUE = 200;

/** By each field's path, as text. */
function valuesOf({ input, artifact, ...rest }: Report): Map<string, string> {
  const under = (prefix: string, fields: object = {}): [string, string][] =>
    Object.entries(fields)
      .filter(([name, value]) => value !== undefined && !TRANSLATIONS.includes(name))
      .map(([name, value]) => [prefix + name, typeof value === "string" ? value : JSON.stringify(value)]);
  return new Map([...under("", rest), ...under("input.", input), ...under("artifact.", artifact)]);
}

export function changesBetween(earlier: Report, later: Report): FieldChange[] {
  const [before, after] = [valuesOf(earlier), valuesOf(later)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((field) => {
    const [from, to] = [before.get(field), after.get(field)];
    if (from === to || (TIMES.includes(field) && Date.parse(from ?? "") === Date.parse(to ?? ""))) return [];
    return { field, from: from?.slice(0, LONGEST_VALUE) ?? null, to: to?.slice(0, LONGEST_VALUE) ?? null };
  });
}

const isOpen = ({ status, reason }: Report): boolean => (status ? status === "running" : !reason);
/** Not a number where either is missing. */
const timeBetween = (from?: string, to?: string): number => Date.parse(to ?? "") - Date.parse(from ?? "");

export const tellsOfStop = (report: Report): boolean => !isOpen(report) && report.status !== "succeeded";
export const isLaterState = (report: Report, than: Report): boolean =>
  timeBetween(than.lastSeenAt, report.lastSeenAt) > 0;

/** Below zero where the second takes back a stage that the first had finished, and above where it has come further. */
function gainBetween(stages: Stage[], first: Report, then: Report): number {
  const [from, to] = [first, then].map(({ lastStage }) => stageNamed(stages, lastStage ?? "")?.name);
  const changed = Object.entries(then.stageStates ?? {}).filter(([name, state]) => first.stageStates?.[name] !== state);
  if (changed.some(([name]) => first.stageStates?.[name] === "succeeded")) return -1;
  if (!first.lastStage || !then.lastStage || from === to) return changed.length;
  return !to || (from && allBefore(stages, [from]).includes(to)) ? -1 : 1;
}

/** Whether both can be true of one run, first the one and then the other. */
function followsOn(stages: Stage[], first: Report, then: Report): boolean {
  const stagesGained = gainBetween(stages, first, then);
  const takesBack =
    stagesGained < 0 ||
    Math.abs(timeBetween(first.startedAt, then.startedAt)) > 0 ||
    (first.lastStage !== undefined && !stageNamed(stages, first.lastStage) && then.lastStage !== first.lastStage) ||
    (first.external === "confirmed" && (then.external ?? "confirmed") !== "confirmed") ||
    (first.status === "succeeded" && (then.status ?? "succeeded") !== "succeeded");
  const timeGained = timeBetween(first.lastSeenAt, then.lastSeenAt);
  if (takesBack || timeGained < 0) return false;
  if (timeGained > 0) return true;

  const sendConfirmed = first.external !== "confirmed" && then.external === "confirmed";
  if (isOpen(first)) return stagesGained > 0 || sendConfirmed || !isOpen(then);
  // It had stopped. Two accounts of one moment cannot both hold; with no times, only getting to the end is news.
  return timeGained !== 0 && (sendConfirmed || (first.status !== "succeeded" && then.status === "succeeded"));
}

/** Whether a row says that an earlier one of its run was wrong, as against telling more, or of another moment. */
export function corrects(stages: Stage[], row: Report, earlier: Report): boolean {
  const changes = changesBetween(earlier, row);
  if (changes.every(({ from }) => from === null) || (row.status === "refused") !== (earlier.status === "refused"))
    return false;
  // An old copy of the sheet has the run as it was while it still ran.
  return !followsOn(stages, earlier, row) && !(row.status === "running" && followsOn(stages, row, earlier));
}
