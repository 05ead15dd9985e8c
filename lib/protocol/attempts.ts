import type { Phrase, Statement } from "@/lib/base/statement";
import type { Expirable } from "./sources";

// Evidence in a shape that any connector can give, so that one screen draws it for all of them.

/** A start that the system can carry out. */
export interface Rerun {
  /** Exactly these stages. Any that are asked for, unless given. */
  run?: string[];
  /** Without `run`: any stages, as long as these are among them. */
  including?: string[];
  /** When it can no longer be done. */
  until?: string;
}

/** What a system says of a job as a whole. */
export interface JobEvidence<Ref = unknown> {
  /** The job's page there. */
  url?: string;
  /** For the job's page and its stops, such as that its schedule could not be read. */
  warnings: Statement[];
  /** The stages that it runs again by itself when they fail, and how to stop that. It is shown while one of them writes. */
  retries?: { stages: string[]; advice: Statement };
  /** Why the system starts nothing at present, which explains a missed start. */
  notStarting?: Statement;
  /** Why it can run nothing of this job at present. While that is given, no resume is offered. */
  cannotResume?: Statement;
  /** It is still going to start the scheduled times from this one on by itself, however late. */
  owesFrom?: string;
  /** How it can start a period that has no run. It cannot, unless given. */
  start?: Rerun;
  /** Whatever the connector needs to find it again. Every viewer can read it. */
  ref: Ref;
}

/** A task, a container or a step. */
export interface AttemptPart {
  name: string;
  /** The stage that it belongs to, where a stage has several parts. */
  stage?: string;
  /** In the system's own word, which is never translated. */
  state: string;
  tone: "succeeded" | "failed" | "running" | "idle";
  startedAt?: string;
  endedAt?: string;
  /** What the system says of it, such as an exit code. */
  detail?: Phrase;
  /** What the job itself said, such as a termination message. Only responders see it. */
  output?: string | null;
  url?: string;
}

/** What a system says of one run. */
export interface AttemptEvidence<Ref = unknown> extends Expirable {
  /** What the system calls it. */
  name: string;
  /** The run's page there. */
  url?: string;
  /** For a system without pages, a command that shows the run. */
  command?: string;
  /** Null once it has expired. */
  parts: AttemptPart[] | null;
  /** Such as who started it, or that the system no longer has it. */
  notes?: Phrase[];
  /** The system is going to try again by itself, so no resume is offered and the stop cannot be closed. */
  willRetry?: boolean;
  /** The stages of which a part has succeeded, and which a resume runs without that part. */
  partlyKept?: string[];
  /** How the system can run it again. It cannot, unless given. */
  reruns?: Rerun[];
  /** Whatever the connector needs to find it again. Every viewer can read it. */
  ref: Ref;
}

/** The end of one failed part's output. */
export interface LastLines {
  name: string;
  /** Null where the system no longer has it. */
  text: string | null;
}

/** For a source's own page. */
export interface SourceJobs {
  jobs: ({ name: string; unlisted: boolean } & Pick<
    JobEvidence,
    "url" | "warnings" | "notStarting" | "cannotResume"
  >)[];
}
