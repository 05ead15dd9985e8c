import { useTranslations } from "next-intl";
import { useState, type ReactNode } from "react";
import { useHasRole } from "@/components/shell/current-user";
import { Button } from "@/components/ui/button";
import { callApi } from "@/components/ui/call-api";
import { Card } from "@/components/ui/card";
import { Fact, Facts } from "@/components/ui/facts";
import { CheckField, SelectField, TextField } from "@/components/ui/fields";
import type { FormValues } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import { Byline } from "@/components/ui/time";
import { jobPath } from "@/lib/protocol/links";
import type { ExpectedRanges } from "@/lib/protocol/ranges";
import { UNITS, unitFor, wordMeasure, wordRange, type Unit } from "@/lib/protocol/word-measures";
import { FEWEST_TO_SUGGEST_FROM, MEASURES, type Measure, type Range, type Ranges } from "@/lib/rules/decision/ranges";

/** The largest unit in which both ends are short numbers, so that confirming them again does not change them. */
function unitOf(measure: Measure, { min, max }: Range): Unit {
  const units: readonly Unit[] = UNITS[measure];
  const ends = [min, max].flatMap((end) => end || []);
  const [, largest] = unitFor(measure, ends[0] ?? units.at(-2)?.[1] ?? 1);
  const fits = (size: number): boolean => size <= largest && ends.every((end) => Number.isInteger((end * 100) / size));
  return units.findLast(([, size]) => fits(size)) ?? UNITS[measure][0];
}

function RangeFields({ measure, expected, suggestions }: ExpectedRanges & { measure: Measure }): ReactNode {
  const t = useTranslations();
  const suggestion = suggestions[measure];
  const range = expected?.ranges[measure] ?? suggestion ?? { min: null, max: null };
  const [counts, setCounts] = useState(expected ? !!expected.ranges[measure] : !!suggestion);
  const [, size] = unitOf(measure, range);
  const units: readonly Unit[] = UNITS[measure];
  const name = t(`ranges.measure.${measure}`);
  const hint = suggestion
    ? t("ranges.form.usual", {
        usual: wordMeasure(t, measure, suggestion.usual),
        runs: suggestion.runs,
        range: wordRange(t, measure, suggestion),
      })
    : t("ranges.form.noHistory");
  return (
    <fieldset aria-label={name} className="space-y-2">
      <CheckField
        label={name}
        hint={hint}
        name={`counts.${measure}`}
        checked={counts}
        onChange={({ target }) => setCounts(target.checked)}
      />
      <div hidden={!counts} className="grid grid-cols-3 gap-2 pl-6.5">
        {(["min", "max"] as const).map((end) => (
          <TextField
            key={end}
            label={t(`ranges.form.${end}`)}
            name={`${measure}.${end}`}
            type="number"
            min={0}
            step="any"
            disabled={!counts}
            defaultValue={range[end] === null ? "" : range[end] / size}
          />
        ))}
        {units.length > 1 && (
          <SelectField
            label={t("ranges.form.unit")}
            name={`unit.${measure}`}
            defaultValue={size}
            options={units.map(([unit, each]) => [String(each), t(`ranges.unit.${unit}`)])}
          />
        )}
      </div>
    </fieldset>
  );
}

function rangesFrom(values: FormValues): Ranges {
  const endOf = (measure: Measure, end: keyof Range): number | null => {
    const typed = values[`${measure}.${end}`];
    return typed ? Math.round(Number(typed) * Number(values[`unit.${measure}`] ?? 1) * 1000) / 1000 : null;
  };
  const counted = MEASURES.filter((measure) => values[`counts.${measure}`]);
  return Object.fromEntries(counted.map((each) => [each, { min: endOf(each, "min"), max: endOf(each, "max") }]));
}

export function RangesCard({ job, ranges }: { job: string; ranges: ExpectedRanges }): ReactNode {
  const t = useTranslations();
  const { expected, suggestions } = ranges;
  const hasSuggestions = Object.keys(suggestions).length > 0;
  const dialog = useHasRole("responder") && (
    <FormDialog
      trigger={<Button>{t(`ranges.card.${expected ? "change" : hasSuggestions ? "review" : "set"}`)}</Button>}
      title={t("ranges.form.title")}
      description={t("ranges.form.description")}
      submitLabel={t("ranges.form.submit")}
      editing={expected?.ranges ?? {}}
      onSubmit={(values) => callApi("PUT", `${jobPath(job)}/expected-ranges`, rangesFrom(values))}
    >
      {MEASURES.map((measure) => (
        <RangeFields key={measure} measure={measure} {...ranges} />
      ))}
    </FormDialog>
  );
  return (
    <Card title={t("ranges.card.title")} aside={dialog}>
      <div className="space-y-3 text-sm">
        <p className="text-muted">{t(expected ? "ranges.card.whileSet" : "ranges.card.whileNone")}</p>
        {expected || hasSuggestions ? (
          <Facts>
            {MEASURES.map((measure) => {
              const [range, suggestion] = [expected?.ranges[measure], suggestions[measure]];
              return (
                <Fact key={measure} label={t(`ranges.measure.${measure}`)}>
                  <span className={range ? "font-medium" : "text-muted"}>
                    {range
                      ? wordRange(t, measure, range)
                      : suggestion
                        ? t("ranges.card.suggested", { range: wordRange(t, measure, suggestion) })
                        : t("ranges.card.none")}
                  </span>
                </Fact>
              );
            })}
          </Facts>
        ) : (
          <p className="text-muted">{t("ranges.card.tooFew", { count: FEWEST_TO_SUGGEST_FROM })}</p>
        )}
        {expected && (
          <p className="text-xs text-muted">
            {t("ranges.card.confirmedBy")} <Byline name={expected.by} at={expected.at} />
          </p>
        )}
      </div>
    </Card>
  );
}
