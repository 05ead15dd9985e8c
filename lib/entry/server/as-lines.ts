/**
 * An answer for a script that has no JSON parser: a line of `path=value` for each value that is not null, as in
 * `items.0.id=…`. Control characters become spaces, so that no text can pass for a line of its own.
 */
export function asLines(answer: unknown): string {
  const lines = (value: unknown, path: string[]): string[] => {
    if (value === null) return [];
    if (typeof value !== "object") return [`${path.join(".")}=${String(value)}`.replace(/\p{Cc}/gu, " ")];
    return Object.entries(value).flatMap(([key, inner]) => lines(inner, [...path, key]));
  };
  // Through JSON, so that dates and missing values are as in any other answer.
  return `${lines(JSON.parse(JSON.stringify(answer)), []).join("\n")}\n`;
}
