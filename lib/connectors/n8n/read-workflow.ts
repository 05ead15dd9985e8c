import { z } from "zod";
import { digest } from "@/lib/base/digest";
import { stageName } from "@/lib/base/fields";
import { eitherDay, fullDayFields } from "@/lib/connectors/framework/either-day";
import { MOST_STAGES, stageKey, type Stage } from "@/lib/rules/decision/stages";
import { scheduleErrors } from "@/lib/rules/schedule/check-schedule";
import type { Schedule } from "@/lib/rules/schedule/types";
import { enabledNeeds, readFlow, type Flow } from "./read-flow";
import type { Graph, Node, Workflow } from "./replies";

export interface LineNode {
  name: string;
  type: string;
  /** Changes with what the node or one of its sub-nodes is set to do. The settings themselves can hold secrets. */
  digest: string;
  /** Only where the workflow forks. */
  needs?: string[];
  /** With `needs`. It changes with the outputs and inputs that the workflow's wires join. */
  wiring?: string;
}

export interface Line {
  /** All but the editor's own. */
  triggers: Node[];
  flow: Flow | null;
  /** The nodes that do the work, each after those that it needs. Null where they cannot be stages. */
  nodes: LineNode[] | null;
}

const TRIGGER = /(trigger|\.webhook|\.cron|\.interval|\.emailReadImap)$/i;
const BY_HAND = /\.(manualTrigger|evaluationTrigger)$/;

/** A model or a tool is wired into its node by a connection that is not `main`, and runs as part of it. */
function withSubNodes({ nodes, connections }: Graph, node: Node): Node[] {
  const family = new Set([node]);
  for (const member of family) {
    for (const other of nodes) {
      const links = Object.entries(connections[other.name] ?? {}).filter(([type]) => type !== "main");
      if (links.some(([, outputs]) => outputs.flat().some((to) => to?.node === member.name))) family.add(other);
    }
  }
  return [...family];
}

function canBeStages(nodes: Node[]): boolean {
  const keys = new Set(nodes.map(({ name }) => stageKey(name)));
  const named = nodes.every(({ name }) => stageName.safeParse(name).data === name);
  return named && keys.size === nodes.length && nodes.length > 0 && nodes.length <= MOST_STAGES;
}

/** Triggers, disabled nodes, notes and nodes that nothing leads to are no stages. */
export function readLine(graph: Graph): Line {
  const triggers = graph.nodes.filter(({ type, disabled }) => TRIGGER.test(type) && !BY_HAND.test(type) && !disabled);
  const flow = triggers[0] && triggers.length === 1 ? readFlow(graph, triggers[0]) : null;
  const working = flow?.nodes.slice(1).filter(({ disabled }) => !disabled) ?? [];
  if (!flow || !canBeStages(working)) return { triggers, flow: null, nodes: null };
  const needs = enabledNeeds(flow);
  const wiring = digest(JSON.stringify(flow.nodes.slice(1).map(({ wiresIn }) => wiresIn)));
  const settingsOf = (node: Node): unknown[] =>
    withSubNodes(graph, node).map(({ type, disabled, parameters }) => [type, !!disabled, parameters]);
  return {
    triggers,
    flow,
    nodes: working.map((node) => ({
      name: node.name,
      type: node.type,
      digest: digest(JSON.stringify(settingsOf(node))),
      ...(flow.forks && { needs: needs.get(node.name), wiring }),
    })),
  };
}

export const ONE_STAGE: Stage[] = [{ name: "run", kind: "save" }];

/** With the mark as safe to repeat that the stage has had, as long as its kind stays. */
export function stageOf({ name, needs }: LineNode, kind: Stage["kind"], before: Stage | undefined): Stage {
  const repeatSafe = before?.kind === kind && before.repeatSafe;
  return { name, kind, ...(repeatSafe && { repeatSafe }), ...(needs && { needs }) };
}

/** Why a workflow's missed starts cannot be noticed by themselves. */
export type NoSchedule = "no_trigger" | "not_exact" | "not_saved";

// n8n stores only what differs from these defaults. A value that is an expression does not parse.
const whole = (usual: number): z.ZodDefault<z.ZodInt> => z.int().default(usual);
const rule = z.object({
  field: z.string().default("days"),
  minutesInterval: whole(5),
  hoursInterval: whole(1),
  daysInterval: whole(1),
  weeksInterval: whole(1),
  monthsInterval: whole(1),
  triggerAtDayOfMonth: whole(1),
  triggerAtDay: z.array(z.int()).default([0]),
  triggerAtHour: whole(0),
  triggerAtMinute: whole(0),
  expression: z.string().default(""),
});
const parameters = z.object({ rule: z.object({ interval: z.tuple([rule]) }).prefault({ interval: [{}] }) });

function fromExpression(expression: string): string | null {
  const fields = expression.trim().split(/\s+/);
  // A sixth field, in front, is the second.
  if (fields.length === 6 && /^\d+$/.test(fields[0] ?? "")) fields.shift();
  if (fields.length !== 5) return null;
  const [minute, hour, day = "", month, weekday = ""] = fields;
  // n8n takes a field that leaves out no day for a star, however it is spelt.
  const full = fullDayFields(day, weekday);
  const [days, weekdays] = eitherDay(full.day ? "*" : day, full.weekday ? "*" : weekday);
  return [minute, hour, days, month, weekdays].join(" ");
}

/** "Every 3 days" and the like count from n8n's own memory of the last run, which no cron line can say. */
function cronOf(each: z.output<typeof rule>): string | null {
  const { field, triggerAtMinute: minute, triggerAtHour: hour, hoursInterval: hours } = each;
  if (field === "cronExpression") return fromExpression(each.expression);
  if (field === "minutes") return `*/${each.minutesInterval} * * * *`;
  if (field === "hours" && 24 % hours === 0) return `${minute} ${hours === 1 ? "*" : `*/${hours}`} * * *`;
  if (field === "days" && each.daysInterval === 1) return `${minute} ${hour} * * *`;
  if (field === "weeks" && each.weeksInterval === 1) return `${minute} ${hour} * * ${each.triggerAtDay.join() || "*"}`;
  if (field === "months" && each.monthsInterval === 1) return `${minute} ${hour} ${each.triggerAtDayOfMonth} * *`;
  return null;
}

/** `usualZone` is the instance's, which its API does not tell. */
export function readSchedule(
  triggers: Node[],
  settings: Workflow["settings"],
  usualZone: string,
  now: Date,
): Schedule | NoSchedule {
  if (!triggers.some(({ type }) => /\.(scheduleTrigger|cron|interval)$/.test(type))) return "no_trigger";
  // Every good run would look like a missed one.
  if (settings?.saveDataSuccessExecution === "none") return "not_saved";
  const [only] = triggers.length === 1 && triggers[0]?.type.endsWith(".scheduleTrigger") ? triggers : [];
  const read = only && parameters.safeParse(only.parameters ?? {}).data;
  const [each] = read?.rule.interval ?? [];
  // Minutes that do not divide an hour are counted from the last start.
  if (each?.field === "minutes" && each.minutesInterval > 0 && 60 % each.minutesInterval !== 0)
    return { everySeconds: each.minutesInterval * 60 };
  const cron = each && cronOf(each);
  if (!cron) return "not_exact";
  const timeZone = settings?.timezone && settings.timezone !== "DEFAULT" ? settings.timezone : usualZone;
  const errors = scheduleErrors({ cron, timeZone }, { unit: "slot", offset: 0 }, now.getTime());
  return errors.length === 0 ? { cron, timeZone } : "not_exact";
}
