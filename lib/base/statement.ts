/** Something that the product says, in a form that a page can word in its reader's language. */
export interface Wording {
  /** The key of a message, with its namespace. */
  code: string;
  /** A value that is itself a wording is worded first. */
  values?: Record<string, string | number | Statement>;
}

/** `text` is the English, for logs, the API, and a reader that does not know the code. */
export interface Statement extends Wording {
  text: string;
}

/**
 * Makes statements from one namespace's English messages. These take plain `{name}` placeholders and no ICU forms, so
 * that a job's host needs no formatter.
 */
export function statements<Key extends string>(
  namespace: string,
  english: Record<Key, string>,
): (key: Key, values?: Wording["values"]) => Statement {
  return (key, values) => ({
    code: `${namespace}.${key}`,
    ...(values && { values }),
    text: english[key].replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = values?.[name] ?? "";
      return typeof value === "object" ? value.text : String(value);
    }),
  });
}

/** The product's words, or a job's own, which are never translated. */
export type Phrase = Statement | string;

export const textOf = (phrase: Phrase): string => (typeof phrase === "string" ? phrase : phrase.text);

export function statementOf(phrase: Phrase | null | undefined): Statement | undefined {
  return typeof phrase === "object" && phrase !== null ? phrase : undefined;
}

/** Joins the parts that are there. The result is plain text if all of them are. */
export function joinPhrases(parts: (Phrase | false | null | undefined)[], separator = " "): Phrase {
  const [first = "", ...others] = parts.filter((part): part is Phrase => !!part);
  if (others.length === 0) return first;
  const rest = joinPhrases(others, separator);
  const text = textOf(first) + separator + textOf(rest);
  if (typeof first === "string" && typeof rest === "string") return text;
  return { code: "hostSays.joined", values: { first, separator, rest }, text };
}

/** A reason as a record carries it: always as text, and as a statement too if the product wrote it. */
export function asReason(phrase: Phrase | null | undefined): { reason?: string; reasonStatement?: Statement } {
  if (!phrase) return {};
  return typeof phrase === "string" ? { reason: phrase } : { reason: phrase.text, reasonStatement: phrase };
}

/** The reverse of `asReason`. */
export function reasonOf(said: { reason?: string | null; reasonStatement?: Statement }): Phrase {
  return said.reasonStatement ?? said.reason ?? "";
}

/** The same for the detail of a finding or a drill. */
export function asDetail(phrase: Phrase): { detail: string; detailStatement?: Statement } {
  return typeof phrase === "string" ? { detail: phrase } : { detail: phrase.text, detailStatement: phrase };
}

export function asNotes(phrases: Phrase[]): { notes: string[]; noteStatements?: Statement[] } {
  const noteStatements = phrases.flatMap((phrase) => statementOf(phrase) ?? []);
  return { notes: phrases.map(textOf), ...(noteStatements.length > 0 && { noteStatements }) };
}

/** Each note as its statement, if it has one. */
export function notePhrases(run: { notes?: string[]; noteStatements?: Statement[] }): Phrase[] {
  return (run.notes ?? []).map((note) => run.noteStatements?.find(({ text }) => text === note) ?? note);
}

export function shorten(phrase: Phrase, length: number): Phrase {
  return typeof phrase === "string" ? phrase.slice(0, length) : mapTexts(phrase, (text) => text.slice(0, length));
}

/** Changes the text of a statement, and every text among its values. */
export function mapTexts(statement: Statement, change: (text: string) => string): Statement {
  const values = Object.entries(statement.values ?? {}).map(([name, value]) => [
    name,
    typeof value === "object" ? mapTexts(value, change) : typeof value === "string" ? change(value) : value,
  ]);
  return {
    code: statement.code,
    ...(values.length > 0 && { values: Object.fromEntries(values) as Wording["values"] }),
    text: change(statement.text),
  };
}
