// One item of a stage's list, what changes it, and where it stands. A period keeps only a tally of its items, so that
// its verdict costs the same for a million as for ten.

/** `reserved`: a run may begin it without telling the server first. */
export type ItemState = "not_tried" | "reserved" | "in_doubt" | "done" | "refused";

/** What people are shown. `vanished`: it was not tried, and the latest run's list no longer had it. */
export const STANDINGS = ["done", "in_doubt", "refused", "not_tried", "vanished", "left_out"] as const;
export type Standing = (typeof STANDINGS)[number];

export const isOpen = (standing: Standing): boolean => standing !== "done" && standing !== "left_out";

/**
 * Where items come from. A `list` is known whole before it is worked on. `once` tells of each item as it gets there.
 * Both skip what is done when their stage runs again. Keyed `effects` skip nothing.
 */
export type ItemSource = "list" | "once" | "effects";

export const ITEM_ANSWERS = ["yes", "no", "cannot_tell"] as const;
export type ItemAnswer = (typeof ITEM_ANSWERS)[number];
export const ITEM_FINDINGS = ["found", "absent", "cannot_tell"] as const;
export type ItemFinding = (typeof ITEM_FINDINGS)[number];

/** All that an item's standing depends on. */
export interface ItemMarks {
  state: ItemState;
  vanished: boolean;
  leftOut: boolean;
  answer: ItemAnswer | null;
  /** The period's version, and the time, at which it was answered. */
  answerVersion: number | null;
  answeredAt: number | null;
}

export interface Item extends ItemMarks {
  key: string;
  /** Counts the period's items in the order in which they became known. It names nothing. */
  position: number;
  source: ItemSource;
  /** The run that last reserved or tried it, and the run that last listed it. */
  runId: string | null;
  listedBy: string | null;
  ref: string | null;
  answeredBy: string | null;
  answeredById: string | null;
  finding: ItemFinding | null;
  findingDetail: string | null;
  /** When an agent looked. Null for the look right after the attempt, which may have come too soon to find it. */
  probedAt: number | null;
}

export interface ItemGroup extends ItemMarks {
  contradicted: boolean;
  count: number;
}

/** One run's part in a stage's items. */
export interface ItemRun {
  runId: string;
  /** Its last word on the stage has not come, so it may have done more than is known. */
  open: boolean;
  /** The last items of its latest reservation, and whether each may have been done. Null before the first. */
  edge: [position: number, mayBeDone: boolean][] | null;
  /** The position of the first new ID of the list that it is telling, and whether it has listed any ID that was known. */
  firstNew?: number;
  hasKnownIds?: boolean;
  /** How many whole lists it has told. */
  lists?: number;
  /** Its command went through the stage without a word of items, so it may have worked on them in another way. */
  wasSilent?: boolean;
  /** How many items of earlier runs were still open when it had gone through the stage. */
  unreached?: number;
}

/** What a period keeps of one stage's items. */
export interface ItemTally {
  stage: string;
  source: ItemSource;
  /** Grows when a host tells something that people did not know. */
  revision: number;
  groups: ItemGroup[];
  runs: ItemRun[];
}

/** What of the period an item's standing depends on. */
export interface ItemContext {
  version: number;
  /** A No counts if it was given in this span. */
  fresh: { from: number; to: number };
  /** The versions at which a resume started. A No that a resume rests on holds from then on. */
  resumedAt: number[];
  /** A run may have worked beyond what it reserved, so no item is known to be untried. */
  restInDoubt: boolean;
}

/**
 * A batch stops after this many items in a row that are not done. It is also the length of a reservation's edge: a run
 * that cannot reach the server goes beyond its reservation only if one of the last five was done. So where the journal is
 * lost, the answers about those five show whether the doubt ends with the block.
 */
export const MOST_IN_A_ROW = 5;

export const NO_ANSWER = { answer: null, answerVersion: null, answeredAt: null, answeredBy: null, answeredById: null };
const NO_FINDING = { finding: null, findingDetail: null, probedAt: null };

export function newItem(key: string, position: number, source: ItemSource): Item {
  const marks = { state: "not_tried", vanished: false, leftOut: false } as const;
  return { key, position, source, runId: null, listedBy: null, ref: null, ...marks, ...NO_ANSWER, ...NO_FINDING };
}

/** Whether its answer stands. What has arrived stays arrived, so a Yes does not lapse. */
export function isAnswered({ answer, answerVersion, answeredAt }: ItemMarks, context: ItemContext): boolean {
  if (answer === null || answer === "yes") return answer === "yes";
  const { from, to } = context.fresh;
  return answerVersion === context.version && answeredAt !== null && answeredAt >= from && answeredAt <= to;
}

/** Whether a run may have done it, and no resume has acted on a No since. */
function hasOpenAttempt({ state, answer, answerVersion }: ItemMarks, { resumedAt }: ItemContext): boolean {
  return (
    (state === "reserved" || state === "in_doubt") && !(answer === "no" && resumedAt.includes(answerVersion ?? -1))
  );
}

export function standingOf(item: ItemMarks, context: ItemContext): Standing {
  const { state, answer } = item;
  if (state === "done" || answer === "yes") return "done";
  if (item.leftOut) return "left_out";
  const isDoubted = context.restInDoubt || hasOpenAttempt(item, context);
  if (isDoubted && !(answer === "no" && isAnswered(item, context))) return "in_doubt";
  if (item.vanished) return "vanished";
  return state === "refused" ? "refused" : "not_tried";
}

/** Whether it is a checklist item: it is in doubt, or was, and no resume has acted on its answer yet. */
export function isAsked(item: ItemMarks, context: ItemContext): boolean {
  if (item.state === "done" || item.leftOut) return false;
  const isActedOn = context.resumedAt.some((version) => version >= (item.answerVersion ?? Infinity));
  return standingOf(item, context) === "in_doubt" || (item.answer !== null && !isActedOn);
}

/** Whether the host's own look says the opposite of the answer. */
export function isContradicted({ answer, finding, probedAt }: Item): boolean {
  return answer === "no" ? finding === "found" : answer === "yes" && finding === "absent" && probedAt !== null;
}

/** A run that has been allowed takes the items as they are on record. Its own doubts come after it. */
export function mayBeTried(item: ItemMarks, context: ItemContext, isRepeatSafe: boolean): boolean {
  const standing = standingOf(item, { ...context, restInDoubt: false });
  return standing === "in_doubt" ? isRepeatSafe : isOpen(standing);
}

export function reserved(item: Item, runId: string, context: ItemContext): Item {
  // An item in doubt stays so, or giving the reservation back would make it untried.
  const isInDoubt = standingOf(item, { ...context, restInDoubt: false }) === "in_doubt";
  return { ...item, ...NO_ANSWER, ...NO_FINDING, state: isInDoubt ? "in_doubt" : "reserved", runId };
}

/** For an item that its run reserved and, by its journal, never began. */
export function released(item: Item): Item {
  return item.answer === "yes" ? item : { ...item, ...NO_ANSWER, state: "not_tried" };
}

export interface Attempt {
  runId: string;
  /** `in_doubt` is said before the attempt is made, and stays if nothing follows. */
  state: "in_doubt" | "done" | "refused";
  ref?: string;
  finding?: ItemFinding;
  detail?: string;
}

/** What is done stays done. A run's word on an attempt clears no doubt that is another run's. */
export function attempted(item: Item, attempt: Attempt, context: ItemContext): Item {
  const { runId, state, finding } = attempt;
  if (item.state === "done") return item;
  const isOwn = item.runId === runId;
  if (state === "refused" && !isOwn) return item;
  // Late news of an attempt that a person has already looked for leaves their answer as it is.
  const keepsAnswer = item.answer === "yes" || (state === "in_doubt" && (isOwn || isAnswered(item, context)));
  return {
    ...item,
    ...(!keepsAnswer && NO_ANSWER),
    ...(!isOwn && NO_FINDING),
    ...(finding && { finding, findingDetail: attempt.detail ?? null }),
    state,
    runId: state === "in_doubt" && hasOpenAttempt(item, context) ? (item.runId ?? runId) : runId,
    ref: attempt.ref ?? item.ref,
    vanished: false,
  };
}

/** For a lead's leave to do the whole stage again. */
export function begunAnew(item: Item): Item {
  return { ...item, ...NO_ANSWER, ...NO_FINDING, state: "not_tried" };
}

export const ITEM_RULINGS = [...ITEM_ANSWERS, "leave_out", "put_back"] as const;
export type ItemRuling = (typeof ITEM_RULINGS)[number];

export function allowsRuling(item: ItemMarks, ruling: ItemRuling, context: ItemContext): boolean {
  const standing = standingOf(item, context);
  if (ruling === "put_back") return standing === "left_out";
  return ruling === "leave_out" ? isOpen(standing) : isAsked(item, context);
}

export function ruled(
  item: Item,
  ruling: ItemRuling,
  context: ItemContext,
  by: { id: string; name: string },
  at: number,
): Item {
  if (ruling === "put_back") return { ...item, leftOut: false };
  // The doubt is written down, because the run that gave rise to it will be replaced.
  const state = standingOf(item, context) === "in_doubt" && item.state !== "reserved" ? "in_doubt" : item.state;
  if (ruling === "leave_out") return { ...item, ...NO_ANSWER, state, leftOut: true };
  return {
    ...item,
    state,
    answer: ruling,
    answerVersion: context.version,
    answeredAt: at,
    answeredBy: by.name,
    answeredById: by.id,
  };
}

function groupOf(item: Item): Omit<ItemGroup, "count"> {
  const { state, vanished, leftOut, answer, answerVersion, answeredAt } = item;
  if (state === "done")
    return {
      state,
      vanished: false,
      leftOut: false,
      answer: null,
      answerVersion: null,
      answeredAt: null,
      contradicted: false,
    };
  // The time of a Yes bears on nothing, and would make a group of each.
  const at = answer === "yes" ? null : answeredAt;
  return { state, vanished, leftOut, answer, answerVersion, answeredAt: at, contradicted: isContradicted(item) };
}

function count(tally: ItemTally, item: Item, step: 1 | -1): void {
  const wanted = groupOf(item);
  const fields = Object.keys(wanted) as (keyof typeof wanted)[];
  const group = tally.groups.find((each) => fields.every((field) => each[field] === wanted[field]));
  if (!group) tally.groups.push({ ...wanted, count: step });
  else if ((group.count += step) === 0) tally.groups.splice(tally.groups.indexOf(group), 1);
}

export function mayBeDone({ state, answer, leftOut }: ItemMarks): boolean {
  if (state === "done" || answer === "yes" || answer === "cannot_tell") return true;
  return leftOut && (state === "reserved" || state === "in_doubt");
}

/** Keeps the tally in step with one item. Null stands for an item that is not there. */
export function retally(tally: ItemTally, before: Item | null, after: Item | null): void {
  if (before) count(tally, before, -1);
  if (!after) return;
  count(tally, after, 1);
  for (const { edge } of tally.runs) {
    const place = edge?.find(([position]) => position === after.position);
    if (place) place[1] = mayBeDone(after);
  }
}
