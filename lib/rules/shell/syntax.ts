import path from "node:path";
import { type Command, type ParsedScript, type SyntaxNode, forEachChild, parse } from "unbash";

/** The node and all that is in it, in the order of the text. */
export function nodesIn(root: SyntaxNode): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  const visit = (node: SyntaxNode): void => {
    nodes.push(node);
    forEachChild(node, visit);
  };
  visit(root);
  return nodes;
}

/** The parser guesses its way past a mistake. Such a guess will do for describing a line, but not for changing it. */
export function parseExactly(line: string): ParsedScript | null {
  const script = parse(line);
  return nodesIn(script).some((node) => node.type === "Script" && node.errors?.length) ? null : script;
}

export function commandsIn(root: SyntaxNode): Command[] {
  return nodesIn(root).filter((node) => node.type === "Command");
}

/** The program and its arguments, without quotes. An expansion stays as it was typed. */
export function wordsOf({ name, args }: Command): string[] {
  return name ? [name.value, ...args.map((word) => (word.type === "Word" ? word.value : word.text))] : [];
}

/** The words of each command in a line, without those that only work out a value, as in `$(date)`. */
export function commandsOf(line: string): string[][] {
  const commands: string[][] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === "Command") commands.push(wordsOf(node));
    else if (node.type !== "Word") forEachChild(node, visit);
  };
  visit(parse(line));
  return commands.filter((words) => words.length > 0);
}

/** The words of each command that an `&&` follows. */
export function commandsBeforeAnd(line: string): string[][] {
  return nodesIn(parse(line))
    .flatMap((node) => (node.type === "AndOr" ? node.commands.filter((_, at) => node.operators[at] === "&&") : []))
    .flatMap(commandsIn)
    .map(wordsOf);
}

export function programOf(words: string[]): string {
  return path.posix.basename(words[0] ?? "");
}

export interface Replacement {
  pos: number;
  end: number;
  text: string;
}

/** A part of the source, with some of its own parts replaced. */
export function replaceIn(source: string, range: Omit<Replacement, "text">, replacements: Replacement[]): string {
  let result = "";
  let at = range.pos;
  for (const { pos, end, text } of replacements.toSorted((a, b) => a.pos - b.pos || a.end - b.end)) {
    result += source.slice(at, pos) + text;
    at = end;
  }
  return result + source.slice(at, range.end);
}
