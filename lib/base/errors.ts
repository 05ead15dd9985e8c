import type { z } from "zod";
import { invalid, statementOfIssue } from "./invalid";
import type { Statement } from "./statement";

export const STATUS_BY_CODE = {
  bad_input: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  too_slow: 408,
  out_of_date: 409,
  gate_closed: 409,
  conflict: 409,
  too_large: 413,
  too_many: 429,
  unavailable: 503,
} as const;

export type ProblemCode = keyof typeof STATUS_BY_CODE;

export interface FieldError {
  path: string;
  message: string;
  /** The message, for a page to word in its reader's language. */
  statement: Statement;
}

/**
 * A refusal that the caller can act on. Anything else that is thrown is a fault of ours. It takes no plain text, because a
 * page may have to translate it.
 */
export class Problem extends Error {
  override readonly name = "Problem";

  constructor(
    readonly code: ProblemCode,
    readonly statement: Statement,
    readonly errors: FieldError[] = [],
    readonly retryAfterSeconds?: number,
  ) {
    super(statement.text);
  }
}

/** Next bundles its own copy of this class, so `instanceof` would miss a problem raised by the server's. */
export function isProblem(error: unknown, code?: ProblemCode): error is Problem {
  return error instanceof Error && error.name === "Problem" && (!code || (error as Problem).code === code);
}

/** What the API says of a failure. `statement` is `detail` in a form that a page can translate. */
export interface ProblemAnswer {
  code: ProblemCode;
  detail: string;
  statement: Statement;
  errors?: FieldError[];
}

/** The cause of a fault of ours is for the log alone. */
export function problemAnswer(error: unknown): ProblemAnswer {
  const { code, message, statement, errors } = isProblem(error)
    ? error
    : new Problem("unavailable", invalid("serverFault"));
  return { code, detail: message, statement, errors: errors.length > 0 ? errors : undefined };
}

export function fieldError(path: string, statement: Statement): FieldError {
  return { path, message: statement.text, statement };
}

const MOST_FIELD_ERRORS = 50;

export function badInput(...errors: FieldError[]): Problem {
  const [first = fieldError("", invalid("notValid"))] = errors;
  const more = errors.length > 1 ? ` (and ${errors.length - 1} more)` : "";
  const detail = `${first.path ? `${first.path}: ` : ""}${first.message}${more}`;
  return new Problem("bad_input", { ...first.statement, text: detail }, errors.slice(0, MOST_FIELD_ERRORS));
}

/** For a value that is valid, and is refused all the same: it is taken, or takes a higher role. */
export function refusedField(code: ProblemCode, path: string, statement: Statement): Problem {
  return new Problem(code, { ...statement, text: `${path}: ${statement.text}` }, [fieldError(path, statement)]);
}

export function fieldErrors(error: z.ZodError): FieldError[] {
  return error.issues.slice(0, 1000).map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
    return fieldError(path.join("."), statementOfIssue(issue));
  });
}

export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (!result.success) throw badInput(...fieldErrors(result.error));
  return result.data;
}

/** Of one token, person or ping address, on one server. */
export const MOST_REQUESTS_WAITING = 2000;

export function tooMuchWaiting(): Problem {
  return new Problem("too_many", invalid("tooMuchWaiting"), [], 1);
}
