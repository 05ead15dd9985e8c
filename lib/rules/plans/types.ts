import type { Blocker, CustomCheck, Verdict } from "@/lib/rules/decision/types";

/** With the steps that are skipped. */
export const MOST_STEPS = 2000;

export type StepAction = "run" | "skip" | "needs_checklist";

export const STEP_GROUNDS = {
  run: [
    /** No start was recorded. */
    "missed",
    /** It waits for a job that it needs, or its start was refused. */
    "held",
    /** It stopped, and wrote nothing or is safe to run again. */
    "harmless",
    /** Nothing has run for it, and nothing was expected yet. */
    "new",
    /** Its own checklist is complete. */
    "confirmed",
    "redo",
  ],
  skip: [
    "done",
    /** A person skipped it, or a later run covered it. */
    "closed",
    "under_way",
    /** Its scheduler has yet to start it. */
    "not_due",
    /** The job was paused, or its calendar has a day off. */
    "not_expected",
    /** It has run, perhaps on stale input. Only a redo runs it again. */
    "stale",
    /** It needs a period that is stopped, and that this plan does not run. */
    "upstream_stopped",
    /** Another plan that is running or stopped has it. */
    "in_other_plan",
  ],
  needs_checklist: [
    "may_have_written",
    /** Someone's answer on its own page speaks against running it. */
    "answered",
    "host_disagrees",
    /** Its checklist shows that nothing is left to run, so it has to be closed. */
    "all_done",
    /** Its checklist allows no resume. */
    "no_resume",
  ],
} as const;

export type StepGround = (typeof STEP_GROUNDS)[StepAction][number];

/** Yes is the safe answer to each. They are listed in this order. */
export const SHARED_QUESTIONS = [
  /** Stands for `was_due`, `host_ready` and `input_ready`. */
  "cause_fixed",
  "not_running",
  /** Stands for a No to each `done:` item. */
  "nothing_written",
  "upstream_ready",
  "notepad_agrees",
  "newer_safe",
  "same_work",
  /** A period beside the job's usual ones, whose work may be that of another. */
  "extra_safe",
  /** A period whose scheduled start is still to come, and will be refused. */
  "early_wanted",
  "resend_allowed",
] as const;

export type SharedQuestion = (typeof SHARED_QUESTIONS)[number];

/** `item` is what a person confirms. */
export type SharedItem = { item: string } & (
  | { kind: SharedQuestion }
  | { kind: "custom"; job: string; check: CustomCheck }
  /** Only a lead can confirm it. */
  | { kind: "repeat"; job: string; stage: string }
);

export interface PlannedStep {
  job: string;
  period: string;
  action: StepAction;
  why: StepGround;
  /** How the period stands now. Null where it does not exist yet, so it has no page. */
  verdict: Verdict | null;
  /** Set with `run`. */
  fromStage: string | null;
  /** With the action `run`: the stages that it runs, and the others. */
  run: string[];
  reused: string[];
  /** The shared items that stand in for its own checklist. */
  asks: string[];
  /** What would stop the plan at this step, or with `needs_approval` make it wait, if it still held then. */
  blockers: Blocker["code"][];
  /** With `upstream_stopped`: the period that it needs. */
  waitsFor: { job: string; period: string } | null;
}

/** Why a plan goes no further by itself. */
export const STOP_CAUSES = [
  "by_person",
  /** It repeats writes, and no lead has allowed that yet. Nothing has begun. */
  "needs_lead",
  /** The step's run ended, and its period is not done. */
  "step_failed",
  /** The step's resume request ended without a run, or nobody knows whether it had one. */
  "not_started",
  /** The period has changed since the plan was confirmed. */
  "new_facts",
  /** The gate asks something that the plan has no answer to. */
  "new_question",
  "blocked",
  "approval_declined",
  /** The shared answers are more than a day old. */
  "answers_lapsed",
  /** The person who confirmed it has lost the role for that. */
  "confirmer_gone",
] as const;

export type StopCause = (typeof STOP_CAUSES)[number];

/** What keeps a job's next step from its turn. */
export type StepWait = "upstream" | "other_run" | "approval";
