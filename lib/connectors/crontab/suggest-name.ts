import { maskSecrets } from "@/lib/base/mask-secrets";
import { behindLauncher, readFlockCall, readRepeatedCall, readShellCall } from "@/lib/rules/shell/launchers";
import { commandsOf } from "@/lib/rules/shell/syntax";

/** They prepare or guard the work, and are not it. */
const PRELUDE =
  /^(cd|\.|source|export|set|umask|ulimit|test|\[\[?|sleep|true|:|command|mkdir|date|n?cal|e?grep|exit|if|for)$/;
/** They announce or feed the work, where the line has any other. */
const FEEDER = /^(echo|printf|cat|ls|seq)$/;
/** They run the command that follows their own options. */
const LAUNCHER = /^(env|exec|nice|ionice|nohup|setsid|time|timeout|flock|chronic|sudo|run-one)$/;
/** Their first argument says more than their own name. */
const INTERPRETER =
  /^((ba|da|z|k)?sh|(php|python|ruby|perl)[\d.]*|node|npx|java|Rscript|bundle|exec|uv|poetry|run[_-](script|rake|task|parts))$/;
/** Their first argument is a verb or a task, and so no password. */
const TOOL =
  /^(artisan|manage|console|rake|rails|make|npm|yarn|pnpm|git|docker|certbot|systemctl|apt(-get)?|wp|drush|restic|borg|rclone)$/;
const LONGEST_NAME = 60;

export function isKnownProgram(word: string): boolean {
  const common =
    /^(echo|printf|cat|curl|wget|find|rm|cp|mv|tar|rsync|touch|date|logrotate|psql|\w*dump(all)?|gzip|aws|resumegate)$/;
  return [PRELUDE, LAUNCHER, INTERPRETER, TOOL, common].some((pattern) => pattern.test(word));
}

function stem(word: string): string {
  return (word.split("/").findLast(Boolean) ?? "").replace(/\.(sh|bash|php|py|rb|pl|[cm]?js|ts|jar|R)$/, "");
}

/** For a launcher that the runner does not follow, and whose options it therefore does not know. */
function behindOptions(words: string[]): number {
  const first = words.findIndex((word, at) => at > 0 && !word.startsWith("-") && !/^-[ug]$/.test(words[at - 1] ?? ""));
  return first < 0 ? words.length : first;
}

function nameParts(words: string[]): string[] {
  const [word, next = ""] = words;
  if (word === undefined) return [];
  const program = stem(word);
  if (/^\w+=/.test(word)) return nameParts(words.slice(1));
  if (PRELUDE.test(program)) return [];
  const flock = readFlockCall(words);
  const lineAt = flock?.isLine ? flock.commandAt : readShellCall(words)?.lineAt;
  if (lineAt) return partsOfLine(words[lineAt] ?? "");
  if (flock) return nameParts(words.slice(flock.commandAt ?? words.length));
  const repeated = program === "xargs" && readRepeatedCall(words);
  if (repeated) return nameParts(words.slice(repeated.commandAt));
  if (LAUNCHER.test(program)) return nameParts(words.slice(behindLauncher(words) ?? behindOptions(words)));
  const argument = words.slice(/^(-[mfqulex]+|-jar|--report|--login|run)$/.test(next) ? 2 : 1);
  const isPlain = /^[\p{L}\p{N}_./~$:{}][\p{L}\p{N}_./~$:{} -]*$/u.test(argument[0] ?? "");
  if (isPlain && INTERPRETER.test(program)) return nameParts(argument);
  return isPlain && TOOL.test(program) ? [program, stem(argument[0] ?? "")] : [program];
}

function partsOfLine(command: string): string[] {
  const named = commandsOf(command)
    .map(nameParts)
    .filter((parts) => parts.length > 0);
  return named.find(([program = ""]) => !FEEDER.test(program)) ?? named[0] ?? [];
}

/** A name is stored and shown, so it is made of programs, scripts and tasks only: any other argument may be a secret. */
export function suggestName(command: string): string {
  const parts = partsOfLine(command).filter((part) => maskSecrets(part) === part);
  const words = parts.join("-").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["cron", "job"];
  return [...words.join("-")].slice(0, LONGEST_NAME).join("");
}
