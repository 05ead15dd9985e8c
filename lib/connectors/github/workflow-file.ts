import { parse } from "yaml";
import { z } from "zod";
import { fitName } from "@/lib/connectors/framework/fit-name";
import { circleIn } from "@/lib/rules/decision/stage-graph";
import type { Stage } from "@/lib/rules/decision/stages";
import { legTitles } from "./leg-titles";

/** The input through which a run that we start names its resume request. */
export const REQUEST_INPUT = "resumegate_request";
/** The input that tells such a run which period it is for. */
export const PERIOD_INPUT = "resumegate_period";

export interface FileJob {
  /** Its ID, which is its stage's name. */
  name: string;
  needs: string[];
  /** What GitHub lists it as, with any expressions still in it. */
  title: string;
  /** The same for each leg, as far as the file gives their values. */
  legTitles: string[];
  hasMatrix: boolean;
  callsWorkflow: boolean;
}

export interface CronLine {
  cron: string;
  timezone?: string;
}

export interface WorkflowFile {
  isScheduled: boolean;
  /** Null where the file is not a valid workflow. */
  jobs: FileJob[] | null;
  crons: CronLine[];
  /** A run that someone starts by hand may do other work than a scheduled one. */
  variesByHand: boolean;
  /** Which of our inputs it takes, where a run that we start would do the scheduled work and show its request. */
  startInputs: string[] | null;
}

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const input = z.object({ required: z.unknown().optional(), default: z.unknown().optional() }).nullable();

const triggers = z.object({
  schedule: z.array(z.object({ cron: z.string(), timezone: z.string().optional() })).nullish(),
  workflow_dispatch: z.object({ inputs: z.record(z.string(), input).nullish() }).nullish(),
});

const job = z.object({
  name: scalar.nullish(),
  needs: z.union([z.string(), z.array(z.string())]).nullish(),
  strategy: z.union([z.string(), z.object({ matrix: z.unknown().optional() })]).nullish(),
  uses: z.string().optional(),
});

const workflow = z.object({
  "run-name": scalar.nullish(),
  // An event's name, or a list of them, has no schedule.
  on: z.union([triggers, z.union([z.string(), z.array(z.string())]).transform(() => triggers.parse({}))]),
  jobs: z.record(z.string(), job),
});

type ParsedWorkflow = z.output<typeof workflow>;

function parsed(text: string): ParsedWorkflow | undefined {
  try {
    return workflow.safeParse(parse(text, { logLevel: "error", maxAliasCount: 1000 })).data;
  } catch {
    return undefined;
  }
}

const stageNameOf = (id: string): string => fitName(id, 100);

function jobsIn({ jobs }: ParsedWorkflow): FileJob[] | null {
  // GitHub ignores the case of an ID.
  const ids = new Map(Object.keys(jobs).map((id) => [id.toLowerCase(), stageNameOf(id)]));
  const listed = Object.entries(jobs).map(([id, { name, needs, strategy, uses }]) => ({
    name: stageNameOf(id),
    needs: [...new Set([needs ?? []].flat().map((each) => ids.get(each.toLowerCase()) ?? ""))],
    title: name?.trim() || id,
    legTitles: legTitles(name?.trim() || id, typeof strategy === "object" && strategy?.matrix),
    hasMatrix: typeof strategy === "string" || strategy?.matrix !== undefined,
    callsWorkflow: uses !== undefined,
  }));
  return listed.length === 0 || listed.some(({ needs }) => needs.includes("")) || circleIn(listed) ? null : listed;
}

function readWorkflowFile(text: string): WorkflowFile {
  const file = parsed(text);
  if (!file)
    return { isScheduled: /^\s+schedule:/m.test(text), jobs: null, crons: [], variesByHand: true, startInputs: null };
  const crons = file.on.schedule ?? [];
  const inputs = Object.entries(file.on.workflow_dispatch?.inputs ?? {});
  const ours: string[] = inputs.map(([name]) => name).filter((name) => name === REQUEST_INPUT || name === PERIOD_INPUT);
  const theirs = inputs.filter(([name]) => !ours.includes(name));
  const asksHowItBegan = /github\.event(_name|\.schedule)|GITHUB_EVENT_NAME/.test(text);
  const canStart =
    ours.includes(REQUEST_INPUT) &&
    !!file["run-name"]?.includes(`inputs.${REQUEST_INPUT}`) &&
    !asksHowItBegan &&
    theirs.every(([, each]) => each?.required !== true || each.default !== undefined);
  return {
    isScheduled: crons.length > 0,
    jobs: jobsIn(file),
    crons,
    variesByHand: asksHowItBegan || inputs.length > 0,
    startInputs: canStart ? ours : null,
  };
}

/** A blob, or a file's contents. */
export const workflowFileReply = z
  .object({ content: z.string() })
  .transform(({ content }) => readWorkflowFile(Buffer.from(content, "base64").toString()));

export const stagesOf = (jobs: FileJob[]): Stage[] => jobs.map(({ name, needs }) => ({ name, kind: "save", needs }));
