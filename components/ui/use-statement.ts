import { useTranslations } from "next-intl";
import type { Statement } from "@/lib/base/statement";

/** Words a statement in the reader's language. Plain text, such as a job's own, is shown as it is. */
export function useStatement(): (statement: Statement | string) => string {
  // A code comes from the server or a host, so its type cannot be one of the known keys.
  const t = useTranslations() as unknown as ((code: string, values: object) => string) & { has(code: string): boolean };
  return function word(statement): string {
    if (typeof statement === "string") return statement;
    if (!t.has(statement.code)) return statement.text;
    const values = Object.entries(statement.values ?? {});
    return t(
      statement.code,
      Object.fromEntries(values.map(([name, value]) => [name, typeof value === "object" ? word(value) : value])),
    );
  };
}
