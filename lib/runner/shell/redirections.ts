import type { Command, Redirect, Redirected, Word } from "unbash";
import { LOG_NAME } from "@/lib/rules/shell/steps";
import { quote } from "@/lib/rules/shell/quote";
import { commandsIn, nodesIn, replaceIn, wordsOf, type Replacement } from "@/lib/rules/shell/syntax";
import { OF_LAST_COMMAND, type Changes, type Line, type LineWatch } from "./line-watch";

const DATA_NAME = /\.(sql|dump|dmp|bak|csv|tsv|json|jsonl|ndjson|xml|ldif|rdb|tar|tgz|gz|bz2|xz|zst|zip|gpg)$/i;
const PRINTS_DATA = /(^|\/)(\w*[_-]?dump(all|data)?(\.\w+)?|mongoexport|slapcat|tar|gzip|zcat|bzip2|xz|zstd|gpg)$/;
const DISCARDED = '"$_rg_null"';

type ToFile = Redirect & { target: Word };

/** The redirections that a command's output and its errors end up in. */
function destinations({ redirects }: Command | Redirected): { output?: ToFile; errors?: ToFile } {
  const open = new Map<number, ToFile | undefined>();
  for (const redirect of redirects) {
    if (redirect.type !== "Redirect" || !redirect.target || redirect.operator.startsWith("<")) continue;
    const { operator, descriptor, target } = redirect;
    if (descriptor?.type === "FileDescriptorVariable") continue;
    const isCopy = operator === ">&" && (descriptor !== undefined || /^(\d+|-)$|\$/.test(target.value));
    const isBoth = operator.includes("&") && !isCopy;
    const file = isCopy ? open.get(Number(target.value)) : { ...redirect, target };
    for (const number of isBoth ? [1, 2] : [descriptor?.value ?? 1]) open.set(number, file);
  }
  return { output: open.get(1), errors: open.get(2) };
}

/** Adds what it takes to read a command's own log afterwards. A file that only its output goes to may be its data. */
export function watchRedirections(node: Command | Redirected, line: Line, watch: LineWatch, changes: Changes): void {
  const { output, errors } = destinations(node);
  const printsData = commandsIn(node).some((command) => wordsOf(command).some((word) => PRINTS_DATA.test(word)));

  for (const redirect of new Set([errors, output])) {
    if (!redirect) continue;
    const name = redirect.target.value;
    const isNamedLog = /\.log$/i.test(name);
    if (name === "/dev/null") {
      const errorsAlone = { pos: node.end, end: node.end, text: ` 2>${DISCARDED}` };
      const whole = { pos: redirect.target.pos, end: redirect.target.end, text: DISCARDED };
      if (redirect !== output || (errors?.target.value === name && !printsData)) keepDiscarded(whole, watch, changes);
      else if (redirect === errors) keepDiscarded(errorsAlone, watch, changes);
    } else if (redirect !== output || isNamedLog) noteLog(redirect, line, watch, changes);
    else if (redirect === errors && !DATA_NAME.test(name) && (!printsData || LOG_NAME.test(name.replace(/\.out$/, ""))))
      noteLog(redirect, line, watch, changes);
  }
}

function keepDiscarded(replacement: Replacement, watch: LineWatch, changes: Changes): void {
  const pipe = quote(watch.discardPipe);
  changes.before.push(`if [ -p ${pipe} ]; then _rg_null=${pipe}; else _rg_null=/dev/null; fi`);
  changes.replacements.push(replacement);
  watch.discardsOutput = watch.isWorthwhile = true;
}

/** The name is needed twice, so each `$(…)` in it is moved out, and runs once. */
function noteLog({ target, operator }: ToFile, line: Line, watch: LineWatch, changes: Changes): void {
  const substitutions = (target.parts ?? [])
    .flatMap((part) => (part.type === "DoubleQuoted" ? [...part.parts] : [part]))
    .filter((part) => part.type === "CommandExpansion");
  const replacements = substitutions.map(({ pos, end, text }) => ({ pos, end, code: text, name: watch.newVariable() }));
  const uses = replacements.map(({ pos, end, name }) => ({ pos, end, text: `\${${name}}` }));
  const word = replaceIn(line.source, target, uses);

  const runsMore = /\$\(|`/.test(word) || nodesIn(target).some(({ type }) => type === "ProcessSubstitution");
  const cannotMove = substitutions.length > 0 && (line.isTraced || OF_LAST_COMMAND.test(target.text));
  if (runsMore || cannotMove) return;
  changes.moved.push(...replacements.map(({ name, code }) => `${name}=${code}`));
  changes.replacements.push(...uses);
  changes.before.push(watch.trace.opensLog(word, operator.endsWith(">>")));
  watch.isWorthwhile = true;
}
