const TOKEN = /(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|\$\([^)]*\)|`[^`]*`|[^\s"'\\;&|<>()`])+|&?[<>]+&?|&&|\|\||[;&|()]/gs;

function unquote(word: string): string {
  return word.replace(/"((?:[^"\\]|\\.)*)"|'([^']*)'|\\(.)/gs, "$1$2$3");
}

/** Words, still quoted, and punctuation, up to a comment. Good for describing a command; never used to rewrite one. */
export function tokensOf(command: string): string[] {
  const tokens = command.replace(/(?<=\s)\d(?=[<>])/g, "").match(TOKEN) ?? [];
  const comment = tokens.findIndex((token) => token.startsWith("#"));
  return comment < 0 ? [...tokens] : tokens.slice(0, comment);
}

/** The words of each command in a line, without redirections. */
export function commandsOf(command: string): string[][] {
  const commands: string[][] = [[]];
  const isRedirection = (token = ""): boolean => /^&?[<>]/.test(token);
  const tokens = tokensOf(command);
  for (const [at, token] of tokens.entries()) {
    if (/^([;&|(){}]|&&|\|\|)$/.test(token)) commands.push([]);
    else if (!isRedirection(token) && !isRedirection(tokens[at - 1])) commands.at(-1)?.push(unquote(token));
  }
  return commands.filter((words) => words.length > 0);
}
