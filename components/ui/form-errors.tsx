import { createContext, use, useId, useLayoutEffect, useState, type ReactNode } from "react";
import type { FieldError } from "@/lib/base/errors";
import { useStatement } from "./use-statement";

interface KnownField {
  path: string;
  label: string;
}

/** What the parts of one form have told it, by each part's ID. */
interface Parts {
  fields: Record<string, KnownField>;
  errors: Record<string, FieldError[]>;
}

const NO_PARTS: Parts = { fields: {}, errors: {} };
const PartsContext = createContext(NO_PARTS);
const ChangePartsContext = createContext<((change: (parts: Parts) => Parts) => void) | null>(null);

/** Joins a form's fields to its `FailureNotice`: the notice learns their labels, and each field learns its error. */
export function FormErrors({ children }: { children: ReactNode }): ReactNode {
  const [parts, setParts] = useState(NO_PARTS);
  return (
    <ChangePartsContext value={setParts}>
      <PartsContext value={parts}>{children}</PartsContext>
    </ChangePartsContext>
  );
}

/** Keeps a value in the form while the component is mounted. It goes as JSON, so that an equal value changes nothing. */
function usePart<Kind extends keyof Parts>(kind: Kind, value: Parts[Kind][string] | undefined): string {
  const id = useId();
  const change = use(ChangePartsContext);
  const json = JSON.stringify(value);
  useLayoutEffect(() => {
    if (!change || !json) return;
    change((parts) => ({ ...parts, [kind]: { ...parts[kind], [id]: JSON.parse(json) } }));
    return () =>
      change((parts) => ({
        ...parts,
        [kind]: Object.fromEntries(Object.entries(parts[kind]).filter(([other]) => other !== id)),
      }));
  }, [change, kind, id, json]);
  return id;
}

/** The ID of the field that is nearest to a path: an error at `tags.3` is that of the field `tags`. */
function fieldAt({ fields }: Parts, path: string): string | undefined {
  return Object.entries(fields)
    .filter(([, field]) => `${path}.`.startsWith(`${field.path}.`))
    .sort(([, one], [, other]) => other.path.length - one.path.length)[0]?.[0];
}

/** A field's first error, in the reader's language. */
export function useFieldError(path: string | undefined, label: string): string | undefined {
  const word = useStatement();
  const id = usePart("fields", path === undefined ? undefined : { path, label });
  const parts = use(PartsContext);
  const error = Object.values(parts.errors)
    .flat()
    .find((candidate) => fieldAt(parts, candidate.path) === id);
  return error && word(error.statement);
}

/** Hands errors to their fields, and words each with its field's label. An API path is never shown. */
export function useLabelledErrors(errors: FieldError[] = []): { label?: string; text: string }[] {
  const word = useStatement();
  usePart("errors", errors.length > 0 ? errors : undefined);
  const parts = use(PartsContext);
  return errors.map(({ path, statement }) => ({
    label: parts.fields[fieldAt(parts, path) ?? ""]?.label,
    text: word(statement),
  }));
}
