import { clsx } from "clsx";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Disclosure } from "@/components/ui/disclosure";
import { SelectField, type Option } from "@/components/ui/fields";
import { Notice } from "@/components/ui/notice";
import {
  WORD_MEANINGS,
  needsMeaning,
  ownWordKey,
  type SheetWord,
  type WordMapping as Mapping,
} from "@/lib/protocol/sheet-layout";
import { useMeaningName } from "./field-words";

interface Props {
  words: SheetWord[];
  mapping: Mapping;
  onChange: (mapping: Mapping) => void;
}

const BLANK = "-";

export function WordMapping({ words, mapping, onChange }: Props): ReactNode {
  const t = useTranslations("importing.words");
  const meaningName = useMeaningName();
  if (words.length === 0) return null;

  function select({ field, header, word, cells, usualMeaning }: SheetWord): ReactNode {
    const given = Object.entries(mapping[field] ?? {});
    const own = given.find(([spelling]) => ownWordKey(spelling) === ownWordKey(word));
    const options: Option[] = [
      ["", usualMeaning ? t("usual", { meaning: meaningName(field, usualMeaning) }) : t("choose")],
      ...WORD_MEANINGS[field].map((meaning): Option => [meaning, meaningName(field, meaning)]),
      [BLANK, meaningName(field, null)],
    ];
    function choose(value: string): void {
      const chosen = value ? [[word, value === BLANK ? null : value]] : [];
      onChange({ ...mapping, [field]: Object.fromEntries([...given.filter((entry) => entry !== own), ...chosen]) });
    }
    return (
      <SelectField
        key={`${field} ${word}`}
        label={t("label", { word, header })}
        hint={t("cells", { count: cells })}
        className={clsx("wrap-anywhere", !usualMeaning && !own && "tone-amber [&>select]:border-tone")}
        options={options}
        value={own ? (own[1] ?? BLANK) : ""}
        onChange={(event) => choose(event.target.value)}
      />
    );
  }

  const grid = (some: SheetWord[]): ReactNode => (
    <div className="grid gap-x-4 gap-y-3 sm:grid-cols-2 lg:grid-cols-4">{some.map(select)}</div>
  );
  // A word stays where it is once it is mapped, so that the focus is not lost.
  const own = words.filter(({ usualMeaning }) => !usualMeaning);
  const known = words.filter(({ usualMeaning }) => usualMeaning);
  const unanswered = words.filter(needsMeaning).length;
  const changed = known.filter(({ mapped }) => mapped).length;
  return (
    <Card title={t("title")}>
      <div className="space-y-3">
        {unanswered > 0 && (
          <Notice role="alert" tone="tone-amber" title={t("unanswered", { count: unanswered })}>
            {t("lead")}
          </Notice>
        )}
        {own.length > 0 && grid(own)}
        {known.length > 0 && (
          <Disclosure summary={t("known", { count: known.length, changed })}>{grid(known)}</Disclosure>
        )}
      </div>
    </Card>
  );
}
