import { clsx } from "clsx";
import { useId, useState, type ComponentProps, type ReactNode } from "react";
import { useFieldError } from "./form-errors";

interface Labelled {
  label: string;
  hint?: ReactNode;
  className?: string;
  /** Where the API has this field, such as `schedule.cron`, if that is not its `name`. Errors at or under it are shown here. */
  path?: string;
}

interface Wiring {
  id: string;
  "aria-describedby": string | undefined;
  "aria-invalid": true | undefined;
  className: string;
}

function ErrorText({ id, children }: { id: string; children: string | undefined }): ReactNode {
  return (
    children && (
      <p id={id} className="tone-red text-xs font-medium text-tone">
        {children}
      </p>
    )
  );
}

function Field(props: Labelled & { control: (wiring: Wiring) => ReactNode }): ReactNode {
  const { label, className, path, control } = props;
  const id = useId();
  const error = useFieldError(path, label);
  const hint = props.hint !== error && props.hint;
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      <label htmlFor={id} className="text-sm font-medium">
        {label}
      </label>
      {control({
        id,
        "aria-describedby": clsx(error && `${id}-error`, hint && `${id}-hint`) || undefined,
        "aria-invalid": error ? true : undefined,
        className: clsx("control", error && "tone-red border-tone"),
      })}
      <ErrorText id={`${id}-error`}>{error}</ErrorText>
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

/** Gives a label, and a place, to the errors of what is not one field: a list of rows, or a control of its own. */
export function ErrorsAt({ path, label }: { path: string; label: string }): ReactNode {
  return <ErrorText id={useId()}>{useFieldError(path, label)}</ErrorText>;
}

export function TextField({ label, hint, className, path, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  return (
    <Field
      {...{ label, hint, className }}
      path={path ?? input.name}
      control={(wiring) => <input {...wiring} {...input} />}
    />
  );
}

export function TextArea({ label, hint, className, path, ...area }: Labelled & ComponentProps<"textarea">): ReactNode {
  return (
    <Field
      {...{ label, hint, className }}
      path={path ?? area.name}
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

export function SelectField({ label, hint, className, path, options, ...select }: SelectProps): ReactNode {
  return (
    <Field
      {...{ label, hint, className }}
      path={path ?? select.name}
      control={(wiring) => (
        <select {...wiring} {...select}>
          <Options options={options} />
        </select>
      )}
    />
  );
}

export function CheckField({ label, hint, className, path, ...input }: Labelled & ComponentProps<"input">): ReactNode {
  const error = useFieldError(path ?? input.name, label);
  return (
    <label className={clsx("flex items-start gap-2.5 py-0.5", className)}>
      <input
        type="checkbox"
        aria-invalid={error ? true : undefined}
        className="mt-0.5 size-4 shrink-0 accent-action"
        {...input}
      />
      <span className="min-w-0">
        <span className="block text-sm font-medium">{label}</span>
        {error && <span className="tone-red block text-xs font-medium text-tone">{error}</span>}
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

interface ChoiceProps<Choice extends string> {
  label: string;
  hint?: string;
  path?: string;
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
