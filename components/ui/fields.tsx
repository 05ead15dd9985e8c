import { clsx } from "clsx";
import { useId, useState, type ComponentProps, type ReactNode } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
  className?: string;
}

interface Wiring {
  id: string;
  "aria-describedby": string | undefined;
  className: string;
}

function Field({ label, hint, className, control }: Labelled & { control: (wiring: Wiring) => ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="text-sm font-medium">
        {label}
      </label>
      {control({ id, "aria-describedby": hint ? `${id}-hint` : undefined, className: "control" })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, hint, className, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  return <Field {...{ label, hint, className }} control={(wiring) => <input {...wiring} {...input} />} />;
}

export function TextArea({ label, hint, className, ...area }: Labelled & ComponentProps<"textarea">): ReactNode {
  return (
    <Field
      {...{ label, hint, className }}
      control={(wiring) => <textarea rows={3} maxLength={2000} {...wiring} {...area} />}
    />
  );
}

export type Option = readonly [value: string, text: string];

export function Options({ options }: { options: readonly Option[] }): ReactNode {
  return options.map(([value, text]) => (
    <option key={value} value={value}>
      {text}
    </option>
  ));
}

type SelectProps = Labelled & ComponentProps<"select"> & { options: readonly Option[] };

export function SelectField({ label, hint, className, options, ...select }: SelectProps): ReactNode {
  return (
    <Field
      {...{ label, hint, className }}
      control={(wiring) => (
        <select {...wiring} {...select}>
          <Options options={options} />
        </select>
      )}
    />
  );
}

export function CheckField({ label, hint, className, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <label className={clsx("flex items-start gap-2.5 py-0.5", className)}>
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-action" {...input} />
      <span className="min-w-0">
        <span className="block text-sm font-medium">{label}</span>
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

interface ChoiceProps<Choice extends string> {
  label: string;
  hint?: string;
  value: Choice;
  choices: readonly Choice[];
  word: (choice: Choice) => string;
  onChange: (choice: Choice) => void;
}

/** A select over a fixed set of codes. */
export function ChoiceField<Choice extends string>({
  choices,
  word,
  onChange,
  ...field
}: ChoiceProps<Choice>): ReactNode {
  return (
    <SelectField
      {...field}
      options={choices.map((choice) => [choice, word(choice)])}
      onChange={(event) => onChange(event.target.value as Choice)}
    />
  );
}

/** Suggestions come on focus: the browser's list of zones differs from the server's, and is long. */
export function ZoneField(field: ComponentProps<typeof TextField>): ReactNode {
  const listId = useId();
  const [zones, setZones] = useState<string[]>([]);
  return (
    <>
      <TextField
        required
        list={listId}
        autoComplete="off"
        spellCheck={false}
        onFocus={() => setZones([...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])])}
        {...field}
      />
      <datalist id={listId}>
        {zones.map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </>
  );
}
