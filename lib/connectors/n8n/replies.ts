import { z } from "zod";

// What n8n's public API answers, as far as it is read. Parsing drops every other field.

const id = z.union([z.string().min(1).max(100), z.int()]).transform(String);
/** They count up. n8n gives them as numbers or as strings, by database and by route. */
const executionId = z.union([z.int().min(0), z.string().regex(/^\d{1,15}$/)]).transform(Number);
const time = z
  .string()
  .transform((text) => new Date(text))
  .pipe(z.date());

const node = z.object({
  name: z.string(),
  type: z.string(),
  disabled: z.boolean().nullish(),
  onError: z.string().nullish(),
  continueOnFail: z.boolean().nullish(),
  parameters: z.unknown().optional(),
});

/** From a node's name, by type of connection and by output, to the nodes that follow. */
const connections = z.record(
  z.string(),
  z.record(z.string(), z.array(z.array(z.object({ node: z.string(), index: z.int().nullish() })).nullable())),
);

const optionalText = z.string().nullish();
const settings = z.object({
  timezone: optionalText,
  saveDataSuccessExecution: optionalText,
  executionOrder: optionalText,
});

const graph = z.object({ nodes: z.array(node), connections, settings: settings.nullish() });

export const workflowReply = graph.extend({
  id,
  name: z.string(),
  active: z.boolean(),
  updatedAt: time,
  /** What is published, and so what runs. The workflow's own nodes are its draft. */
  activeVersion: graph.extend({ createdAt: time }).nullish(),
});

export const headerReply = z.object({
  id: executionId,
  workflowId: id,
  mode: z.string().max(50),
  status: z.string().max(50),
  retryOf: executionId.nullish(),
  /** Only where it is read alone. */
  createdAt: time.nullish(),
  startedAt: time.nullish(),
  stoppedAt: time.nullish(),
});

const failure = z.object({ message: z.string().nullish().catch(null) });
const marked = z.object({ error: z.unknown().optional() });
/** A redacted item has an empty `json`, and keeps only a mark of its `error`. */
const item = marked.extend({ json: marked.catch({}), redaction: marked.nullish() });
/** What a redaction leaves of an error. */
const redactedError = z.object({ type: z.string().nullish(), httpCode: z.coerce.string().nullish() }).nullish();

const nodeRun = z.object({
  startTime: z.number().nullish(),
  executionTime: z.number().nullish(),
  executionStatus: z.string().nullish(),
  error: failure.nullish(),
  redactedError,
  data: z.object({ main: z.array(z.array(item.nullable()).nullable()).nullish() }).nullish(),
});

/** Where the execution stood when it stopped. */
const executionData = z.object({
  nodeExecutionStack: z.array(z.object({ node: z.object({ name: z.string() }) })),
  /** By name, the nodes that have some of their inputs. */
  waitingExecution: z.record(z.string(), z.object({})),
});

export const executionReply = headerReply.extend({
  workflowData: graph.nullish(),
  /** Its `data` is then that of an execution in which nothing ran. */
  dataTooLargeToDisplay: z.boolean().nullish(),
  data: z
    .object({
      redactionInfo: z.object({ isRedacted: z.boolean().nullish() }).nullish(),
      executionData: executionData.nullish().catch(null),
      resultData: z.object({
        error: failure.nullish(),
        redactedError,
        lastNodeExecuted: z.string().nullish(),
        runData: z.record(z.string(), z.array(nodeRun.nullable())),
      }),
    })
    .nullish(),
});

export type Node = z.output<typeof node>;
export type Graph = z.output<typeof graph>;
export type Item = z.output<typeof item>;
export type NodeRun = z.output<typeof nodeRun>;
export type Workflow = z.output<typeof workflowReply>;
export type Header = z.output<typeof headerReply>;
export type Execution = z.output<typeof executionReply>;
