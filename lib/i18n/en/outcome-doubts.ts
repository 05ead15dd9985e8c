/** Why a run that a source reports does not count as a success. */
export const outcomeDoubts = {
  noSignOfSuccess: "Nothing says that it succeeded.",
  endedBeforeStart: "It says that it ended at {ended}, before it started at {started}.",
  endedBeforeDue: "It says that it ended at {ended}, before it was due at {due}.",
} as const;
