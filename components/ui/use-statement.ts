import type { Phrase } from "@/lib/base/statement";
import { wordStatement } from "@/lib/i18n/word-statement";
import { useTranslator } from "./preferences-context";

/** Words a statement in the reader's language. Plain text, such as a job's own, is shown as it is. */
export function useStatement(): (statement: Phrase) => string {
  const t = useTranslator();
  return (statement) => wordStatement(t, statement);
}
