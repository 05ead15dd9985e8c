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
