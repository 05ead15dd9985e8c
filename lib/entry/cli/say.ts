/** One line on standard error, which leaves standard output to the stages. No text can move the terminal's cursor. */
export function say(line: string): void {
  process.stderr.write(`resumegate: ${line.replace(/\s*\p{Cc}[\s\p{Cc}]*/gu, " ").trim()}\n`);
}
