import { readFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { Actor } from "@/lib/protocol/access";
import { withToken, type CrontabImport } from "@/lib/protocol/crontab";
import { REPEAT_SAFE_GROUNDS } from "@/lib/rules/decision/stages";
import { hostKey } from "@/lib/runner/config/host";
import { hostZone } from "@/lib/runner/config/wrap-flags";
import { userStateDirectory } from "@/lib/runner/config/wrapped-job";
import { readServerAddress, ServerClient, isRefused } from "@/lib/runner/server/server-client";
import { causeOf } from "@/lib/runner/system/cause-of";
import { say } from "./program";

export interface CrontabFlags {
  timeZone?: string;
  userColumn?: boolean;
  ignoreCronTz?: boolean;
  prefix?: string;
  host?: string;
  sameJobs?: boolean;
  name?: string[];
  safe?: string[];
  runner?: string;
  dryRun?: boolean;
}

export async function crontab(file: string | undefined, flags: CrontabFlags): Promise<number> {
  if (!file && process.stdin.isTTY) throw new Error("Give a file, or pipe a crontab: crontab -l | resumegate crontab");
  const original = file ? readFileSync(file) : await buffer(process.stdin);
  try {
    const answer = await send(decode(original), flags);
    report(answer, flags);
    process.stdout.write(answer.crontab);
    return answer.problems.length > 0 ? 1 : 0;
  } catch (error) {
    // With `| crontab -` after it, no output would erase the crontab.
    process.stdout.write(original);
    const isUnsure = isRefused(error, 400) && error.errors[0]?.path === "userColumn";
    say(`${causeOf(error)}${isUnsure ? " Give --user-column or --no-user-column." : ""}`);
    say("The crontab is printed unchanged.");
    return 1;
  }
}

function decode(bytes: Buffer): string {
  const text = bytes.toString();
  if (!text.trim()) throw new Error("The crontab is empty.");
  if (Buffer.from(text).equals(bytes)) return text;
  const line = text.split("\n").findIndex((each) => each.includes("\uFFFD")) + 1;
  throw new Error(
    `Line ${line} is not UTF-8, so it would be damaged. Convert the crontab to UTF-8 first, for example with iconv.`,
  );
}

function readName(text: string): [string, string] {
  const [, line, name] = /^(\d+)=(.*)$/.exec(text) ?? [];
  if (line === undefined || name === undefined) throw new Error("--name: Give LINE=NAME, such as 3=daily-report.");
  return [line, name];
}

function readSafe(text: string): [string, string][] {
  const [, lines, ground] = /^(\d+(?:,\d+)*)=(.*)$/.exec(text.replace(/\s/g, "")) ?? [];
  if (!lines || !ground || !REPEAT_SAFE_GROUNDS.some((each) => each === ground))
    throw new Error(
      `--safe: Give LINES=GROUND, such as 3,4=same_result. The grounds are: ${REPEAT_SAFE_GROUNDS.join(", ")}.`,
    );
  return lines.split(",").map((line) => [line, ground]);
}

async function send(text: string, given: CrontabFlags): Promise<CrontabImport> {
  const { name = [], safe, host, runner, timeZone, ...flags } = given;
  const address = readServerAddress(process.env);
  const server = new ServerClient(address);
  const body = {
    ...flags,
    crontab: text,
    timeZone: timeZone ?? hostZone(),
    host: host ?? hostKey(userStateDirectory()),
    names: Object.fromEntries(name.map(readName)),
    safeToRunAgain: safe && Object.fromEntries(safe.flatMap(readSafe)),
    // Cron's PATH seldom has Node.
    runner: runner ? [runner] : [process.execPath, process.argv[1]],
  };
  const post = (dryRun: boolean): Promise<CrontabImport> =>
    server.callOnce("POST", "/crontabs", { body: { ...body, dryRun }, answerSeconds: 60 });

  const preview = await post(true);
  const unknown = Object.keys(body.names).find(
    (line) => ![...preview.jobs, ...preview.problems].some((each) => each.line === Number(line)),
  );
  if (unknown) throw new Error(`--name: Line ${unknown} is not a job line.`);
  if (flags.dryRun) return preview;
  if (!preview.needsToken) return post(false);

  const token = process.env.RESUMEGATE_JOB_TOKEN?.trim() || address.token;
  // A crontab with a wrong token reports nothing, and a person's token would let each job answer its own checklist.
  const owner = await new ServerClient({ ...address, token }).callOnce<Actor>("GET", "/me").catch((error: unknown) => {
    if (!isRefused(error, 401)) throw error;
  });
  if (owner?.kind !== "job") throw new Error("The crontab needs a job token. Give one in RESUMEGATE_JOB_TOKEN.");
  const barred = preview.jobs.find(
    ({ name, status }) => status !== "wrapped" && owner.jobs?.includes(name.normalize("NFKC")) === false,
  );
  if (barred) throw new Error(`RESUMEGATE_JOB_TOKEN is not for the job "${barred.name}".`);
  const answer = await post(false);
  return { ...answer, crontab: withToken(answer.crontab, token) };
}

function report({ jobs, problems, notes }: CrontabImport, { dryRun }: CrontabFlags): void {
  const words = { new: dryRun ? "would be created" : "created", known: "imported before", wrapped: "already wrapped" };
  for (const { line, name, status, schedule } of jobs) {
    say(`Line ${line}: ${name}, ${words[status]} (${schedule ? `${schedule.cron}, ${schedule.timeZone}` : "at boot"})`);
  }
  for (const { lines, message } of notes)
    say(`Note${lines.length > 0 ? ` on line ${lines.join(", ")}` : ""}: ${message}`);
  for (const { line, message, detail = "" } of problems) say(`Line ${line} was left unchanged: ${message} ${detail}`);
  if (jobs.length === 0) say("No job line was found.");
  else if (dryRun) say("This was a dry run. Do not install its output.");
  else if (jobs.some(({ status }) => status === "new"))
    say("Install the wrapped crontab now. From now on, a job that does not start on time fires an alert.");
}
