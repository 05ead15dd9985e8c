import type { FieldChange } from "@/lib/protocol/imports";
import type { Report } from "@/lib/rules/decision/report";
import { stageIndex, type Stage } from "@/lib/rules/decision/stages";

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

/** Whether both can be true of one run, first the one and then the other. */
function followsOn(stages: Stage[], first: Report, then: Report): boolean {
  const stagesGained =
    first.lastStage && then.lastStage ? stageIndex(stages, then.lastStage) - stageIndex(stages, first.lastStage) : 0;
  const takesBack =
    stagesGained < 0 ||
    Math.abs(timeBetween(first.startedAt, then.startedAt)) > 0 ||
    (first.lastStage !== undefined && stageIndex(stages, first.lastStage) < 0 && then.lastStage !== first.lastStage) ||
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
