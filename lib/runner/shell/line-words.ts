import type { Command, DoubleQuotedChild, Word, WordPart } from "unbash";
import { quote, wordsOf } from "@/lib/rules/shell/syntax";
import type { CommandWords } from "./inner-commands";
import type { Changes, Line, LineWatch } from "./line-watch";
import { OF_LAST_COMMAND } from "./trace";

/** A value made of these alone cannot change how the inner line is parsed. */
const HARMLESS_VALUE = "A-Za-z0-9_./:@+,%-";
const VARIABLE = /^\$(\{[A-Za-z]\w*\}|[A-Za-z]\w*)$/;

/** The words of a command in a line. Changes to them are added to `changes`. */
export function wordsInLine(command: Command, line: Line, watch: LineWatch, changes: Changes): CommandWords {
  const nodes = [command.name, ...command.args];
  const wordAt = (at: number): Word | undefined => (nodes[at]?.type === "Word" ? nodes[at] : undefined);
  const putBefore = (at: number, text: string): void => {
    const pos = nodes[at]?.pos ?? command.end;
    changes.replacements.push({ pos, end: pos, text });
  };
  return {
    values: wordsOf(command),
    mayBeSplit: (at) => /Expansion|Glob|_rg_/.test(`${wordAt(at)?.parts?.map(({ type }) => type)} ${wordAt(at)?.text}`),
    insert: (at, words) => putBefore(at, `${words.map(quote).join(" ")} `),
    // Behind our quotes, the shell would leave a tilde as it is. The inner shell expands it all the same.
    prepend: (at, code) => putBefore(at, quote(code)),
    rewrite(at, rewrite): boolean {
      const word = wordAt(at);
      const text = word && rewriteWord(word, rewrite, line, watch, changes);
      if (text) changes.replacements.push({ pos: word.pos, end: word.end, text });
      return Boolean(text);
    },
  };
}

/**
 * In `sh -c "dump $DB | gzip"` the inner line is known only as the outer one runs. It is rewritten with a name in
 * place of each value, and that is used only if the values turn out to be harmless.
 */
function rewriteWord(
  word: Word,
  rewrite: (source: string) => string | null,
  line: Line,
  watch: LineWatch,
  changes: Changes,
): string | null {
  if (word.text.startsWith("~")) return null;
  const values = new Map<string, string>();
  const textOf = (part: WordPart | DoubleQuotedChild, isQuoted: boolean): string | null => {
    if (part.type === "Literal" || part.type === "SingleQuoted") return part.value;
    if (part.type === "DoubleQuoted") return joined(part.parts.map((each) => textOf(each, true)));
    const canMove = VARIABLE.test(part.text) || (part.type === "CommandExpansion" && !OF_LAST_COMMAND.test(part.text));
    if (!isQuoted || !canMove || line.isTraced) return null;
    const name = watch.newVariable();
    values.set(name, part.text);
    return `${name}_`;
  };
  const source = word.parts ? joined(word.parts.map((part) => textOf(part, false))) : word.value;
  const rewritten = source === null ? null : rewrite(source);
  if (source === null || rewritten === null) return null;
  if (values.size === 0) return quote(rewritten);

  const withValues = (text: string): string =>
    quote(text).replace(/(_rg_\d+)_/g, (found, name: string) => (values.has(name) ? `'"$${name}"'` : found));
  const chosen = watch.newVariable();
  const all = [...values.keys()].map((name) => `:$${name}`).join("");
  changes.moved.push(
    ...[...values].map(([name, code]) => `${name}=${code}`),
    `case ${all}: in *[!${HARMLESS_VALUE}]*|*::*) ${chosen}=${withValues(source)};; *) ${chosen}=${withValues(rewritten)};; esac`,
  );
  return `"$${chosen}"`;
}

function joined(texts: (string | null)[]): string | null {
  return texts.includes(null) ? null : texts.join("");
}
