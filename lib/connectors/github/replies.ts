// The fields of GitHub's replies that are read. States stay text, so that a new one is shown and is not a fault.
import { z } from "zod";
import { instant } from "@/lib/base/fields";

const page = z.url({ protocol: /^https?$/ });

export const repositoryReply = z.object({
  id: z.int(),
  name: z.string(),
  full_name: z.string(),
  html_url: page,
  default_branch: z.string(),
  archived: z.boolean(),
  fork: z.boolean(),
  pushed_at: z.string().nullable(),
});

export const workflowReply = z.object({ id: z.int(), name: z.string(), path: z.string(), state: z.string() });

export const folderReply = z.array(z.object({ type: z.string(), path: z.string(), sha: z.string() }));

export const runReply = z.object({
  id: z.int(),
  run_number: z.int(),
  run_attempt: z.int().min(1).max(10_000),
  event: z.string(),
  status: z.string().nullable(),
  conclusion: z.string().nullable(),
  display_title: z.string(),
  head_branch: z.string().nullable(),
  head_sha: z.string(),
  html_url: page,
  created_at: instant,
  updated_at: instant,
  run_started_at: instant,
  triggering_actor: z.object({ login: z.string() }).nullish(),
});

export const runsReply = z.object({ total_count: z.int(), workflow_runs: z.array(runReply) });

const progress = {
  name: z.string(),
  status: z.string(),
  conclusion: z.string().nullable(),
  started_at: instant.nullish(),
  completed_at: instant.nullish(),
};

export const jobReply = z.object({
  ...progress,
  id: z.int(),
  html_url: page.nullable(),
  runner_name: z.string().nullable(),
  steps: z.array(z.object(progress)).default([]),
});

export type Repository = z.output<typeof repositoryReply>;
export type Workflow = z.output<typeof workflowReply>;
export type Run = z.output<typeof runReply>;
/** One job of a run as GitHub lists it: a job of the file, a leg of its matrix, or a job of the workflow that it calls. */
export type RunJob = z.output<typeof jobReply>;
