import { statements } from "@/lib/base/statement";

export const planErrors = {
  tooManySteps: "A plan can have at most {most} steps, and this one would have more. Choose a shorter range.",
  namedLike: "Its periods are named like {example}.",
  noSchedule: "It has no cron schedule, so a range can cover only periods that it has had.",
  notAPeriod: '"{period}" is not a period of {job}. {hint}',
  backwards: "The range is backwards: {from} comes after {to}. Give the older period first.",
  noPlan: 'There is no plan "{id}".',
  needsFirst: "Give the first period.",
  notStopped: "Only a stopped plan can be continued. This one is {status}.",
  inOtherPlan: "{job} for {period} is in the plan {plan}. Let that one finish, or cancel it.",
  previewChanged: "The facts have changed since this preview, so nothing was started. Read it again.",
  needsChecklist: "{job} for {period} needs its own checklist first.",
  notConfirmed: "These items are not confirmed: {items}.",
  needsLead: "This plan repeats writes, and only a lead can allow that.",
  nothingToRun: "This plan has nothing to run: each of its steps would be skipped.",
  needsNoLead: "This plan repeats no write, so it needs no lead.",
  needsStopped:
    "The rest of this plan needs {job} for {period}, which has stopped. Resolve that stop first, or cancel the plan.",
  notRunning: "Only a running plan can be stopped. This one is {status}.",
  ended: "This plan is {status} already.",
} as const;

export const planError = statements("errors.plan", planErrors);
