import { useState, type KeyboardEvent, type ReactNode } from "react";
import { useStageName } from "@/components/periods/stages";
import { SelectField, TextField, type Option } from "@/components/ui/fields";
import { useTranslator } from "@/components/ui/preferences-context";
import { groupBy } from "@/lib/base/collections";

/** Fewer stages are all in view, and need no search. */
const FEWEST_TO_SEARCH = 8;
const CHECKBOX = "size-4 shrink-0 accent-action";

/** Enter in a field would send the form around it. */
const keepFormUnsent = (event: KeyboardEvent): unknown =>
  event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault();

interface Props<Each> {
  stages: Each[];
  /** Always among the stages in view. */
  selected: string[];
  onSelect: (names: string[]) => void;
  /** A word by which the list can be narrowed. */
  sortOf: (stage: Each) => string;
  /** The rest of a stage's row. */
  children: (stage: Each) => ReactNode;
}

/** Picks some of many stages, to do one thing to them all. */
export function StagePicker<Each extends { name: string }>(props: Props<Each>): ReactNode {
  const { stages, selected, onSelect, sortOf, children } = props;
  const t = useTranslator();
  const stageName = useStageName();
  const [filter, setFilter] = useState({ text: "", sort: "" });
  const matching = ({ text, sort }: typeof filter): Each[] =>
    stages.filter(
      (stage) =>
        stageName(stage.name).toLowerCase().includes(text.trim().toLowerCase()) && (!sort || sortOf(stage) === sort),
    );
  const inView = matching(filter);

  function narrow(next: typeof filter): void {
    setFilter(next);
    onSelect(matching(next).flatMap(({ name }) => (selected.includes(name) ? name : [])));
  }

  const sorts = [...groupBy(stages, sortOf)].map(([sort, { length }]): Option => [sort, `${sort} (${length})`]);
  const hasAll = inView.length > 0 && inView.every(({ name }) => selected.includes(name));
  return (
    <div className="space-y-3" onKeyDown={keepFormUnsent}>
      {stages.length >= FEWEST_TO_SEARCH && (
        <div className="grid grid-cols-2 gap-2">
          <TextField
            type="search"
            label={t("graph.picker.search")}
            value={filter.text}
            onChange={({ target }) => narrow({ ...filter, text: target.value })}
          />
          <SelectField
            label={t("graph.picker.show")}
            options={[["", t("graph.picker.all", { count: stages.length })], ...sorts]}
            value={filter.sort}
            onChange={({ target }) => narrow({ ...filter, sort: target.value })}
          />
        </div>
      )}
      <div className="overflow-hidden rounded-lg border border-line text-sm">
        <label className="flex min-h-9 items-center gap-2.5 bg-sunken px-3 font-medium">
          <input
            type="checkbox"
            className={CHECKBOX}
            checked={hasAll}
            disabled={inView.length === 0}
            onChange={() => onSelect(hasAll ? [] : inView.map(({ name }) => name))}
          />
          <span aria-live="polite">{t("graph.picker.selectAll", { count: inView.length })}</span>
        </label>
        <ul className="max-h-[min(20rem,45dvh)] overflow-y-auto">
          {inView.map((stage) => {
            const { name } = stage;
            const isSelected = selected.includes(name);
            return (
              <li key={name} className="flex flex-wrap items-center gap-x-3 gap-y-1 border-t border-line px-3 py-1">
                <label className="flex min-h-7 min-w-0 flex-1 basis-40 items-center gap-2.5 wrap-anywhere">
                  <input
                    type="checkbox"
                    className={CHECKBOX}
                    checked={isSelected}
                    onChange={() =>
                      onSelect(isSelected ? selected.filter((each) => each !== name) : [...selected, name])
                    }
                  />
                  {stageName(name)}
                </label>
                {children(stage)}
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}
