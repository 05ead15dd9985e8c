import type { Phrase } from "@/lib/base/statement";
import { serverNotes } from "./en/server-notes";
import { states } from "./en/states";
import { exampleStatement } from "./example-words";

/** A translator of all messages. A code comes from the server or a host, so its type cannot be one of the known keys. */
interface ByCode {
  (code: string, values?: object): string;
  has(code: string): boolean;
  raw(code: string): unknown;
}

/** These stand in place of any text that retention or an admin has removed, in fields that have no statement. */
const MARKS = new Map<string, string>([
  [serverNotes.removed, "hostSays.server.removed"],
  [serverNotes.blanked, "hostSays.server.blanked"],
]);

/** A newer host may know more codes, and an older one may give other values. */
function canWord(t: ByCode, code: string, values: object): boolean {
  const message = t.has(code) && t.raw(code);
  if (typeof message !== "string") return false;
  return [...message.matchAll(/\{(\w+)[,}]/g)].every(([, name = ""]) => Object.hasOwn(values, name));
}

/** The four default stages have a name in each language. Any other is given as the job spells it. */
export function wordStage(translator: { has(code: never): boolean }, name: string): string {
  return Object.hasOwn(states.defaultStage, name) ? (translator as ByCode)(`states.defaultStage.${name}`) : name;
}

/** Words a statement in the translator's language, or gives its English. A job's own text is given as it is. */
export function wordStatement(translator: { has(code: never): boolean }, phrase: Phrase): string {
  const t = translator as ByCode;
  if (typeof phrase === "string") {
    const mark = MARKS.get(phrase);
    if (mark) return t(mark);
    const known = exampleStatement(phrase);
    return known ? t(known.code, known.values) : phrase;
  }
  const { code, values = {}, text } = phrase;
  if (!canWord(t, code, values)) return text;
  const worded = Object.entries(values).map(([name, value]) => {
    if (name === "stage" && typeof value === "string") return [name, wordStage(t, value)];
    return [name, typeof value === "number" ? value : wordStatement(t, value)];
  });
  return t(code, Object.fromEntries(worded) as object);
}
