import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { TextField } from "@/components/ui/fields";
import { Form } from "@/components/ui/form";
import { Notice } from "@/components/ui/notice";
import { PhoneFold } from "@/components/ui/phone-fold";
import { formatTime } from "@/lib/base/format-time";
import { DEFAULT_PRESET, RANGE_PRESETS, type ChosenRange, type RangePreset } from "@/lib/protocol/figures";
import type { RangeParams } from "./range-params";

interface Props {
  range: ChosenRange;
  onChange: (params: RangeParams) => void;
}

const DAYS = { type: "date", required: true, max: "9998-12-31", className: "flex-1 basis-40 sm:w-40 sm:flex-none" };

function DaysForm({ range, onChange }: Props): ReactNode {
  const t = useTranslations("figures.range");
  const [shown, setShown] = useState(range);
  const [days, setDays] = useState(range);
  // Filled afresh when the range changes, as after Back. A key would do that too, and take the focus away.
  if (shown.from !== range.from || shown.to !== range.to) {
    setShown(range);
    setDays(range);
  }
  return (
    <Form
      aria-label={t("days")}
      className="flex flex-wrap items-end gap-2 max-sm:w-full"
      onSubmit={() => onChange({ range: null, from: days.firstDay, to: days.lastDay })}
    >
      <TextField
        {...DAYS}
        label={t("from")}
        min="1970-01-01"
        value={days.firstDay}
        onChange={({ target }) => setDays({ ...days, firstDay: target.value })}
      />
      <TextField
        {...DAYS}
        label={t("to")}
        min={days.firstDay}
        value={days.lastDay}
        onChange={({ target }) => setDays({ ...days, lastDay: target.value })}
      />
      <Button type="submit">{t("show")}</Button>
    </Form>
  );
}

/** Chooses a range, and says which one is shown. */
export function RangePicker({ range, onChange }: Props): ReactNode {
  const t = useTranslations("figures.range");
  const { firstDay, lastDay, timeZone } = range;
  const [from, to] = [formatTime(range.from, timeZone), formatTime(range.to, timeZone)];
  const wholeDays = [from, to].every((time) => time.includes(" 00:00 "));
  return (
    <div className="space-y-2">
      <div className="flex flex-wrap items-end gap-x-4 gap-y-3">
        <div role="group" aria-label={t("presets")} className="flex rounded-md bg-line/60 p-0.5 max-sm:w-full">
          {(Object.keys(RANGE_PRESETS) as RangePreset[]).map((preset) => (
            <button
              key={preset}
              type="button"
              aria-pressed={preset === range.preset}
              className={clsx(
                "min-h-8 flex-1 rounded px-3 text-sm font-medium whitespace-nowrap",
                preset === range.preset ? "bg-surface shadow-xs ring-1 ring-edge/45" : "text-muted hover:text-ink",
              )}
              onClick={() => onChange({ range: preset === DEFAULT_PRESET ? null : preset, from: null, to: null })}
            >
              {t("preset", { days: RANGE_PRESETS[preset] })}
            </button>
          ))}
        </div>
        <PhoneFold label={t("days")} inUse={!range.preset}>
          <DaysForm range={range} onChange={onChange} />
        </PhoneFold>
      </div>
      {range.refused && (
        <Notice role="alert" tone="tone-amber">
          {t("refused")}
        </Notice>
      )}
      <p aria-live="polite" className="text-sm text-muted">
        {wholeDays ? t("shownDays", { firstDay, lastDay, timeZone }) : t("shownTimes", { from, to })}
      </p>
    </div>
  );
}
