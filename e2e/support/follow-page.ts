import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { readPage } from "@/scripts/manual/pages";
import { removeFolder } from "./clean-up";

const FENCED = /^ *```(\w*)\n(.*?)^ *```$/gms;
const PROGRAM = /^(resumegate|npm|npx|node|curl|crontab|python3?) /;

export const blocksOf = (page: string) =>
  [...readPage(page).matchAll(FENCED)].map(([, language, text]) => ({ language: language!, text: text! }));

/** The screen labels that a page quotes, which it sets in bold. */
export const labelsOf = (page: string) => [...readPage(page).matchAll(/\*\*(.+?)\*\*/g)].map(([, label]) => label!);

/**
 * A reader of one page of the manual, in an empty home. Each of the page's blocks is taken in its turn, and `skipped`
 * names those that were not. `places` has what stands in for the page's addresses, tokens and folders.
 */
export function followPage(page: string) {
  const home = realpathSync(mkdtempSync(path.join(tmpdir(), "resumegate-reader-")));
  const places: Record<string, string> = { "/srv/": `${home}/srv/`, "/usr/local/": `${home}/usr/local/` };
  const fill = (text: string) => Object.entries(places).reduce((sum, [from, to]) => sum.replaceAll(from, to), text);
  const blocks = blocksOf(page);
  const typed: string[] = [];
  const shells: ReturnType<typeof spawn>[] = [];

  function next(language: string): string {
    const block = blocks.shift();
    if (block?.language !== language) throw new Error(`${page}: the next block is not ${language}:\n${block?.text}`);
    return block.text;
  }

  function write(file: string, text: string): void {
    mkdirSync(path.dirname(fill(file)), { recursive: true });
    writeFileSync(fill(file), fill(text), { mode: 0o755 });
  }

  /** One shell, which keeps its folder and variables from one call to the next. */
  function terminal(env: object, cwd = home) {
    const shell = spawn("bash", [], { cwd, env: { HOME: home, ...env } as any, detached: true });
    const scratch = path.join(home, `.terminal-${shells.push(shell)}`);
    let output = "";
    shell.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    shell.stdin.write(`exec 2>&1; trap 'echo "[exit $?]"' ERR\n`);
    return {
      output: () => output,
      /** Gives what was printed, with `[exit N]` after each command that failed. */
      async type(lines: string, keys = ""): Promise<string> {
        typed.push(lines);
        output = "";
        write(`${scratch}.sh`, `${lines}\n:\n`);
        write(`${scratch}.keys`, keys);
        shell.stdin.write(`. ${scratch}.sh < ${scratch}.keys; echo "[ready]"\n`);
        while (!output.includes("[ready]\n")) await once(shell.stdout, "data");
        return output.replace("[ready]\n", "");
      },
    };
  }

  return {
    home,
    places,
    fill,
    next,
    write,
    terminal,
    read: (file: string) => readFileSync(fill(file), "utf8"),
    /** Applies the next block, a diff, to the file. Lines that it adds before all others go to the top. */
    patch(file: string): void {
      const [, top, hunk] = /^((?:\+.*\n)*)([^]*)$/.exec(next("diff"))!;
      const side = (lines: string, other: string) =>
        lines.replace(new RegExp(`^[${other}].*\\n`, "gm"), "").replace(/^./gm, "");
      const text = readFileSync(fill(file), "utf8");
      if (!text.includes(side(hunk!, "+"))) throw new Error(`${page}: this does not apply to ${file}:\n${hunk}`);
      write(file, side(top!, "-") + text.replace(side(hunk!, "+"), () => side(hunk!, "-")));
    },
    /** The blocks that are left, and the commands in the page's sentences that nobody typed. */
    skipped(): string[] {
      const inline = [
        ...readPage(page)
          .replace(FENCED, "")
          .matchAll(/`([^`]+)`/g),
      ].map(([, code]) => code!);
      const taken = [...typed, ...blocksOf(page).map(({ text }) => text)].join("\n");
      return [
        ...blocks.map(({ text }) => text),
        ...inline.filter((code) => PROGRAM.test(code) && !taken.includes(code)),
      ];
    },
    async leave(): Promise<void> {
      // Each shell leads a process group, which has the server or the agent that it started.
      await Promise.all(shells.map((shell) => (process.kill(-shell.pid!, "SIGKILL"), once(shell, "close"))));
      await removeFolder(home);
    },
  };
}
