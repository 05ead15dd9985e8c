import path from "node:path";

export type Agent = "claude" | "codex";

const SHELLS = /^(ba|da|z|k)?sh$/;
/** A quoted or plain word, or the shell's punctuation. */
const SHELL_WORD = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s"'\\;&|<>()`])+|\d*>&\d|&&|\|\||[;&|<>()`\n]/gs;

/** The agent whose JSON this command prints on its standard output; null if the command does not show that. */
export function detectAgent(run: string | readonly string[]): Agent | null {
  if (typeof run === "string") return visibleCommands(run).map(detectAgent).find(Boolean) ?? null;

  const programs = run.map((word) => path.basename(word));
  const shell = programs.findIndex((program, at) => SHELLS.test(program) && /^-\w*c$/.test(run[at + 1] ?? ""));
  if (shell >= 0) return detectAgent(run[shell + 2] ?? "");

  const after = (program: Agent): readonly string[] =>
    programs.includes(program) ? run.slice(programs.indexOf(program) + 1) : [];
  if (claudePrintsJson(after("claude"))) return "claude";
  return codexPrintsJson(after("codex")) ? "codex" : null;
}

function claudePrintsJson(args: readonly string[]): boolean {
  const words = args.flatMap((word) => (word.startsWith("--output-format=") ? word.split("=") : word));
  const asksForJson = words.some((word, at) => words[at - 1] === "--output-format" && /^(stream-)?json$/.test(word));
  return asksForJson && (words.includes("-p") || words.includes("--print"));
}

function codexPrintsJson(args: readonly string[]): boolean {
  const has = (...words: string[]): boolean => words.some((word) => args.includes(word));
  return has("exec", "e") && has("--json", "--experimental-json");
}

/** The commands of a shell line, as words, without those whose output goes to a file, a filter or a variable. */
function visibleCommands(line: string): string[][] {
  const tokens = line.replace(/\\\n|(^|\s)#.*$|\b2>>?(&\d|\s*\S+)/gm, " ").match(SHELL_WORD) ?? [];
  const commands = [{ words: [] as string[], hidden: false }];
  let substituted = false;
  for (const [at, token] of tokens.entries()) {
    const command = commands[commands.length - 1] as (typeof commands)[number];
    if (token === "`") substituted = !substituted;
    if (token === "(") substituted = tokens[at - 1]?.endsWith("$") ?? false;
    if (token === ")") substituted = false;
    if (/^\d*>/.test(token) || (token === "|" && tokens[at + 1] !== "tee")) command.hidden = true;

    if (/^([;&|()`\n]|&&|\|\|)$/.test(token)) commands.push({ words: [], hidden: substituted });
    else command.words.push(token.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'/gs, "$1$2"));
  }
  return commands.filter(({ hidden }) => !hidden).map(({ words }) => words);
}
