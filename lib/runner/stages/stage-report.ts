import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { identifier, instant, label, periodName } from "@/lib/base/fields";
import { textOf, type Phrase, type Statement } from "@/lib/base/statement";
import { runReports } from "@/lib/i18n/en/run-reports";
import { ARTIFACT_CHECKS, DEFAULT_KEY, EFFECT_STATES, type Effect, type Report } from "@/lib/rules/decision/report";
import type { ItemsOutcome } from "@/lib/runner/items/stage-items";
import { StatedError, phraseOf } from "@/lib/runner/system/cause-of";
import { runSays } from "@/lib/runner/system/run-says";

const MOST_EFFECTS = 1000;

const words = z.string().max(2000);

// No looser than the server's record, or one bad line would get every later record refused.
const lineSchema = z
  .strictObject({
    input: z
      .strictObject({ id: words, modifiedAt: instant, rows: z.int().min(0), emptyConfirmed: z.boolean() })
      .partial(),
    artifact: z
      .strictObject({
        location: words,
        period: periodName,
        bytes: z.int().min(0),
        check: z.enum(ARTIFACT_CHECKS),
        sha256: z.string().regex(/^[0-9a-f]{64}$/i, "Give 64 hexadecimal digits."),
      })
      .partial(),
    effect: z.strictObject({
      key: identifier.default(DEFAULT_KEY),
      state: z.enum(EFFECT_STATES),
      ref: label(2000).optional(),
    }),
    reason: z.string().overwrite((reason) => reason.slice(0, 2000)),
    nextOwner: z.string().max(200),
    resumeWhen: words,
    costUsd: z.number().min(0),
    note: z.string().overwrite((note) => note.slice(0, 2000)),
    notepad: z.record(identifier, z.union([z.string().max(4000), z.number(), z.boolean()]).transform(String)),
    // A wrapped command's mark. Where stages are commands, it says nothing new.
    stage: z.string().transform(() => undefined),
  })
  .partial();

/** All that one stage has said of itself. */
export interface StageReport extends Pick<
  Report,
  "input" | "artifact" | "nextOwner" | "resumeWhen" | "costUsd" | "notepad"
> {
  reason?: Phrase;
  notes?: Phrase[];
  effects: Omit<Effect, "stage">[];
  /** Set once it has ended, if it had any. */
  items?: ItemsOutcome;
  /** Why some of it could not be read. */
  flaw?: Phrase;
}

const ONCE_REASONS = (Object.keys(runReports) as (keyof typeof runReports)[]).filter((key) => key.startsWith("once"));

/** Our own client writes plain lines too, because an older runner would fail the stage over a field that it does not know. */
function fromClient(text: string): Phrase {
  const once = ONCE_REASONS.find((key) => runReports[key] === text);
  if (once) return runSays(once);
  const reached = runSays("reached", { stage: /"(.*)"/.exec(text)?.[1] ?? "" });
  return reached.text === text ? reached : text;
}

/** Adds JSON lines to what is known. Reading the same lines again changes nothing. */
export function addLines(known: StageReport, text: string): StageReport {
  const report = { ...known };
  const effects = new Map(known.effects.map((effect) => [effect.key, effect]));
  const notes = new Map(known.notes?.map((note) => [textOf(note), note]));
  for (const [index, line] of text.split("\n").entries()) {
    if (!line.trim()) continue;
    const said = parseLine(line.trim(), index + 1);
    if ("code" in said) {
      report.flaw ??= said;
      continue;
    }
    const { input, artifact, effect, reason, note, notepad, ...rest } = said;
    Object.assign(report, rest);
    if (reason !== undefined) report.reason = fromClient(reason);
    if (input) report.input = { ...report.input, ...input };
    if (artifact) report.artifact = { ...report.artifact, ...artifact };
    if (note) notes.set(note, fromClient(note));
    if (notepad) report.notepad = { ...report.notepad, ...notepad };
    if (!effect) continue;

    const earlier = effects.get(effect.key);
    if (!earlier && effects.size >= MOST_EFFECTS)
      report.flaw ??= runSays("reportTooManyEffects", { most: MOST_EFFECTS });
    else
      effects.set(effect.key, { ...earlier, ...effect, ...(earlier?.state === "confirmed" && { state: "confirmed" }) });
  }
  return { ...report, effects: [...effects.values()], ...(notes.size > 0 && { notes: [...notes.values()] }) };
}

/** The line's facts, or what is wrong with it. */
function parseLine(text: string, line: number): z.output<typeof lineSchema> | Statement {
  try {
    const parsed = lineSchema.safeParse(JSON.parse(text));
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    const why = [issue?.path.join("."), issue?.message.replace(/\.$/, "")].filter(Boolean).join(": ");
    return runSays("reportLineWrong", { line, why });
  } catch {
    return runSays("reportLineNotJson", { line });
  }
}

const LOOK_EVERY_MS = 200;
const MOST_BYTES = 1024 * 1024;

/**
 * Reads a stage's report file while the stage runs, so that what the stage has said reaches the server even
 * if the runner dies before it. The function that it returns stops that, and gives the whole report.
 */
export function followReport(file: string, onNews: (report: StageReport) => void): () => StageReport {
  let report: StageReport = { effects: [] };
  let lastRead = "";

  const read = (ended: boolean): void => {
    try {
      if (statSync(file).size > MOST_BYTES) throw new StatedError(runSays("reportTooLarge"));
      const text = readFileSync(file, "utf8");
      // The stage may be half-way through a line.
      const lines = ended ? text : text.slice(0, text.lastIndexOf("\n") + 1);
      if (lines === lastRead) return;
      lastRead = lines;
      report = addLines(report, lines);
      if (!ended) onNews(report);
    } catch (error) {
      if (ended) report = { flaw: phraseOf(error), ...report };
    }
  };

  const timer = setInterval(read, LOOK_EVERY_MS, false);
  return () => {
    clearInterval(timer);
    read(true);
    return report;
  };
}
