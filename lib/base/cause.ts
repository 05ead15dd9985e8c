import { statementOf, textOf, type Phrase, type Statement } from "./statement";

/** Why a call failed. A bare code, such as `HTTP 500` or `ECONNRESET`, is the same in every language and has no statement. */
export interface Cause {
  cause: string;
  statement?: Statement;
}

export function because(phrase: Phrase): Cause {
  return { cause: textOf(phrase), statement: statementOf(phrase) };
}

/** The same as a row's two columns. Null clears them. */
export function storedCause(why: Cause | null | undefined): { cause: string | null; statement: string | null } {
  return { cause: why?.cause ?? null, statement: why?.statement ? JSON.stringify(why.statement) : null };
}

export function readStatement(column: string | null | undefined): Statement | undefined {
  return column ? (JSON.parse(column) as Statement) : undefined;
}
