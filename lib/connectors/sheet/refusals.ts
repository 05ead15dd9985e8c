import { inspect } from "node:util";
import { Problem, badInput, fieldError, type FieldError } from "@/lib/base/errors";
import { type Phrase, type Statement } from "@/lib/base/statement";
import { say } from "./say";

const LONGEST_QUOTE = 80;

/** A value as a message shows it. */
export function shown(value: unknown): string {
  const text =
    typeof value === "string"
      ? value
      : inspect(value, { depth: 1, breakLength: Infinity, compact: true, maxArrayLength: 20 });
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}

export const quoted = (values: string[]): string => values.map((value) => `"${shown(value)}"`).join(", ");

/** `place` is a place in the file, or the name of a parameter. A page shows no path, so the statement has the place too. */
export function errorAt(place: Phrase, cause: Statement): FieldError {
  if (typeof place === "string") return fieldError(place, cause);
  return { ...fieldError(place.text, cause), statement: say("at", { place, cause }) };
}

export function cellError(row: Statement, header: string, value: unknown, cause: Statement): FieldError {
  const isEmpty = value === "" || value === null;
  const place = say("cell", { place: row, header: shown(header) });
  return errorAt(place, isEmpty ? cause : say("value", { value: shown(value), cause }));
}

/** A cell's reader leaves `place` out: the row and the column are added by its caller. */
export function refuse(cause: Statement, place: Phrase = ""): never {
  throw badInput(errorAt(place, cause));
}

export function refuseOtherFile(kind: Parameters<typeof say>[0]): never {
  return refuse(say("otherFile", { kind: say(kind) }));
}

/** The refusal of something that another row of the file could have settled. */
export class Unsettled extends Problem {
  constructor(cause: Statement, error = errorAt("", cause)) {
    super("bad_input", cause, [error]);
  }
}
