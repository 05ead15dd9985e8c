import type { Summary } from "@/lib/core/periods/cache-columns";
import type { Locale } from "@/lib/i18n/locales";
import { translator } from "@/lib/i18n/translator";
import type { RefusalCause } from "@/lib/rules/decision/report";
import { memoize } from "@/lib/rules/schedule/memoize";

type Cause = NonNullable<Summary["cause"]>;

/** Causes that are not about the period that the schedule expected. */
const NOT_OF_THE_PERIOD: RefusalCause[] = ["other_period_running", "earlier_effect_unknown", "notepad_restored"];

const FIELDS = { weekday: "long", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" } as const;
const english = memoize(100, (timeZone: string) => new Intl.DateTimeFormat("en-GB", { ...FIELDS, timeZone }));
const japanese = memoize(100, (timeZone: string) => new Intl.DateTimeFormat("ja", { ...FIELDS, timeZone }));

/** With its weekday, because a wrong day is the usual mismatch between a host and a schedule. */
function dayAndTime(at: number, locale: Locale, timeZone: string): string {
  return locale === "ja"
    ? japanese(timeZone).format(at)
    : english(timeZone)
        .format(at)
        .replace(/,| at\b/g, "");
}

function refusalLine({ refusal, beganAt }: Cause, locale: Locale, zone: string): string | null {
  if (!refusal) return null;
  const t = translator(locale);
  const started = dayAndTime(beganAt, locale, zone);
  const causeOf = (period: string): string => t(`alerts.message.refused.cause.${refusal.cause}`, { period });
  if (!refusal.expectedAt || NOT_OF_THE_PERIOD.includes(refusal.cause)) {
    const cause = causeOf(t("alerts.message.refused.period", { period: refusal.period }));
    return t("alerts.message.refused.started", { started, zone, cause });
  }
  const expected = dayAndTime(Date.parse(refusal.expectedAt), locale, zone);
  const cause = causeOf(t("alerts.message.refused.thatPeriod"));
  return t("alerts.message.refused.unexpected", { started, zone, expected, cause });
}

/** Why a start was refused, or how a run ended, and on which host. */
export function causeLines(cause: Cause, locale: Locale, timeZone: string): string[] {
  const t = translator(locale);
  const ending = [
    cause.exitCode ? t("alerts.message.exitCode", { code: String(cause.exitCode) }) : null,
    cause.host && t("alerts.message.host", { host: cause.host }),
  ];
  return [refusalLine(cause, locale, timeZone), ending.filter(Boolean).join(" ")].flatMap((line) => line || []);
}
