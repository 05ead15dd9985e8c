// Only what is used is kept of a reply. A Pod's variables and a container's own message never get past this file.
import { z } from "zod";

export const ANNOTATIONS = {
  scheduledAt: "batch.kubernetes.io/cronjob-scheduled-timestamp",
  cronJob: "resumegate/cronjob",
  order: "resumegate/order",
  period: "resumegate/period",
  ignore: "resumegate/ignore",
} as const;

const text = z.string().optional();
const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const maybeTime = time.nullish().transform((at) => at ?? undefined);
const count = z.int().default(0);
const listOf = <Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> => z.array(item).default(() => []);

const metadata = z.object({
  name: z.string(),
  namespace: z.string(),
  uid: z.string(),
  creationTimestamp: time,
  deletionTimestamp: maybeTime,
  annotations: z.object(Object.fromEntries(Object.values(ANNOTATIONS).map((name) => [name, text]))).prefault({}),
  ownerReferences: listOf(z.object({ kind: z.string(), name: z.string(), uid: z.string() })),
});

const conditions = listOf(
  z.object({ type: z.string(), status: z.string(), reason: text, message: text, lastTransitionTime: maybeTime }),
);

const sharing = { completions: z.int().default(1), parallelism: z.int().default(1) };

const command = z.object({ command: listOf(z.string()), args: listOf(z.string()) });

export const cronJobReply = z.object({
  metadata,
  spec: z.object({
    schedule: z.string(),
    timeZone: text,
    suspend: z.boolean().default(false),
    concurrencyPolicy: z.string().default("Allow"),
    startingDeadlineSeconds: z.int().optional(),
    successfulJobsHistoryLimit: z.int().default(3),
    failedJobsHistoryLimit: z.int().default(1),
    jobTemplate: z.object({
      spec: z.object({
        backoffLimit: z.int().optional(),
        backoffLimitPerIndex: z.int().optional(),
        ttlSecondsAfterFinished: z.int().optional(),
        podFailurePolicy: z.object({ rules: listOf(z.object({ action: z.string() })) }).optional(),
        template: z.object({ spec: z.object({ restartPolicy: text, containers: listOf(command) }) }),
      }),
    }),
  }),
  status: z
    .object({
      active: listOf(z.object({ name: z.string() })),
      lastScheduleTime: maybeTime,
      lastSuccessfulTime: maybeTime,
    })
    .prefault({}),
});

export const jobReply = z.object({
  metadata,
  spec: z.object({ ...sharing, suspend: z.boolean().default(false) }),
  status: z.object({ succeeded: count, failed: count, completionTime: maybeTime, conditions }).prefault({}),
});

const containerState = z
  .object({
    waiting: z.object({ reason: text, message: text }).optional(),
    running: z.object({ startedAt: maybeTime }).optional(),
    terminated: z.object({ exitCode: z.int(), reason: text, startedAt: maybeTime, finishedAt: maybeTime }).optional(),
  })
  .prefault({});

const containerStatus = z.object({
  name: z.string(),
  restartCount: count,
  state: containerState,
  lastState: containerState,
});

export const podReply = z.object({
  metadata,
  spec: z.object({
    nodeName: text,
    restartPolicy: text,
    initContainers: listOf(z.object({ name: z.string(), restartPolicy: text })),
  }),
  status: z
    .object({
      phase: z.string().default("Pending"),
      reason: text,
      message: text,
      conditions,
      initContainerStatuses: listOf(containerStatus),
      containerStatuses: listOf(containerStatus),
    })
    .prefault({}),
});

const labelled = z.record(z.string(), z.string()).optional();
const container = z.looseObject({ env: z.array(z.looseObject({ name: z.string() })).optional(), restartPolicy: text });

/** With every field, also those of a Kubernetes that is newer than the client. */
const wholeTemplate = z.object({
  metadata: z.object({ labels: labelled, annotations: labelled }).prefault({}),
  spec: z.looseObject({
    backoffLimitPerIndex: z.int().optional(),
    ttlSecondsAfterFinished: z.int().optional(),
    template: z.looseObject({
      spec: z.looseObject({ containers: z.array(container), initContainers: z.array(container).optional() }),
    }),
  }),
});

export const cronJobWithTemplate = z
  .preprocess(
    (reply) => ({ cronJob: reply, whole: reply }),
    z.object({ cronJob: cronJobReply, whole: z.object({ spec: z.object({ jobTemplate: wholeTemplate }) }) }),
  )
  .transform(({ cronJob, whole }) => ({ cronJob, template: whole.spec.jobTemplate }));

export type CronJob = z.output<typeof cronJobReply>;
export type Job = z.output<typeof jobReply>;
export type Pod = z.output<typeof podReply>;
export type Container = z.output<typeof containerStatus>;
export type ContainerState = z.output<typeof containerState>;
export type Condition = z.output<typeof conditions>[number];
export type JobTemplate = z.output<typeof wholeTemplate>;

export function conditionOf({ status }: Job | Pod, type: string, is = "True"): Condition | undefined {
  return status.conditions.find((condition) => condition.type === type && condition.status === is);
}

export const hasEnded = (job: Job): boolean => !!(conditionOf(job, "Complete") ?? conditionOf(job, "Failed"));
