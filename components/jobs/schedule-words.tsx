import "cronstrue/locales/ja";
import cronstrue from "cronstrue";
import { useLocale, useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { useDuration } from "@/components/ui/time";
import type { Locale } from "@/lib/i18n/locales";
import { JAPAN, calendarKey } from "@/lib/protocol/calendars";
import { NICKNAMES } from "@/lib/rules/schedule/dialects";
import { parseCron } from "@/lib/rules/schedule/parse-cron";
import { cronLines, isCron, type Schedule } from "@/lib/rules/schedule/types";

/** The line as five fields in plain ASCII, as the server reads it. */
function fieldsOf(cron: string): string[] {
  const line = cron.normalize("NFKC").trim();
  return (NICKNAMES.get(line.toLowerCase()) ?? line).split(/\s+/);
}

const EVERY_DAY = /^\*$/;
const MONDAY_TO_FRIDAY = /^(1|mon)-(5|fri)$/i;

/** The commonest schedules get words of our own, because the library's leave out "every day". */
export function commonSchedule(cron: string): { kind: "daily" | "weekdays"; time: string } | null {
  const [, minute, hour, days = ""] = /^(\d+) (\d+) \* \* (\S+)$/.exec(fieldsOf(cron).join(" ")) ?? [];
  const kind = EVERY_DAY.test(days) ? "daily" : MONDAY_TO_FRIDAY.test(days) && "weekdays";
  return minute && hour && kind ? { kind, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}` } : null;
}

/** After how many values each field begins again. Months differ in length, so no step in the day of the month is even. */
const CYCLES = [60, 24, 1, 12, 7];
const FIRST_VALUES = [0, 0, 1, 1, 0];

function valuesOf(item: string, field: number): number[] {
  const { minutes, hours, days, months, weekdays } = parseCron(
    CYCLES.map((_, at) => (at === field ? item : "*")).join(" "),
  );
  const fromBits = (bits: number): number[] =>
    Array.from({ length: 31 }, (_, at) => at + 1).filter((value) => bits & (1 << (value - 1)));
  return (
    [minutes, hours, fromBits(days), fromBits(months), weekdays.flatMap((bits, day) => (bits ? day : []))][field] ?? []
  );
}

/** Cron counts a step afresh in each hour, day, month or year, so a step of 45 minutes means 0 and 45, and not "every 45". */
function withUnevenStepsListed(text: string, field: number): string {
  const [cycle = 1, first = 0] = [CYCLES[field], FIRST_VALUES[field]];
  const items = text.split(",").flatMap((item) => {
    const [start = "", stepText] = item.split("/");
    const step = Number(stepText);
    if (!stepText || (start === "*" && step === 1)) return item;
    const startsLate = /^\d+$/.test(start) && Number(start) - first >= step;
    return step < cycle && cycle % step === 0 && !startsLate ? item : valuesOf(item, field).map(String);
  });
  return [...new Set(items)].join();
}

/** The library's Japanese follows the English word for word. */
const JAPANESE: [RegExp, string][] = [
  [/次において実施 ?/g, ""],
  [/(\d\d:\d\d) と (\d\d:\d\d) の間/g, "$1〜$2"],
  [/(?<=\d)(?:, |,?と )(?=[\d, と]+ 分過ぎ)/g, "分・"],
  [/ 分過ぎ/g, "分"],
  [/(?<=\d)(?:, |,?と )(?=[\d, と]+ 日目)/g, "・"],
  [/月の ([\d・]+) 日目/g, "毎月$1日"],
  [/,と /g, "、"],
  [/、〜と /g, "と"],
  [/ [にで]のみ/g, "のみ"],
  [/最終日に/g, "最終日"],
  [/, /g, "、"],
  [/ (?=[^ -~])|(?<=[^ -~]) /g, ""],
  [/^(\d\d:\d\d)、(毎月[\d・]+日)$/, "$2 $1"],
  [/^(\d\d:\d\d)、(.曜日)のみ$/, "毎週$2 $1"],
];

export function cronInWords(cron: string, locale: Locale): string {
  const fields = fieldsOf(cron);
  // As in Debian's cron, a day must match both day fields where either starts with a star.
  const logicalAndDayFields = [fields[2], fields[4]].some((field) => field?.startsWith("*"));
  try {
    const line = fields.map(withUnevenStepsListed).join(" ");
    const words = cronstrue.toString(line, { locale, use24HourTimeFormat: true, logicalAndDayFields });
    return locale === "ja" ? JAPANESE.reduce((text, [from, to]) => text.replace(from, to), words) : words;
  } catch {
    return cron;
  }
}

export function ScheduleWords({ schedule }: { schedule: Schedule | null }): ReactNode {
  const t = useTranslations("job.schedule");
  const locale = useLocale();
  const duration = useDuration();
  if (!schedule) return t("none");
  if (!isCron(schedule)) return t("every", { duration: duration(schedule.everySeconds) });
  const { cron, timeZone: zone, calendar } = schedule;
  const lines = cronLines(schedule).map((line) => {
    const common = commonSchedule(line.cron);
    return common ? t(common.kind, { time: common.time }) : cronInWords(line.cron, locale);
  });
  const words = t("cron", { words: lines.join(" / "), zone });
  const except = calendar && t(calendarKey(calendar) === JAPAN ? "exceptJapan" : "except", { words, calendar });
  return <span title={cron}>{except || words}</span>;
}
