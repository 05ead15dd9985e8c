import type { Statement } from "@/lib/base/statement";
import { fieldsNamed, type Naming } from "./columns";
import { Grid, textsOf } from "./grid";
import { checkLimit } from "./limits";
import { inSlices, type Extent, type Progress } from "./pacing";
import { refuse, shown } from "./refusals";
import type { Table } from "./rows";
import { say } from "./say";

const BYTES_SEARCHED_FOR_LABELS = 10_000;
const LINE_BREAK = /\r\n?|\n/;
const LABELLED =
  /^\s*(?:[-*+>] +|[・■□●○◆•] ?|\d{1,2}[.)] +)?(?:【([^】]{1,60})】[:：]?|([^:：]{1,60})[:：](?!\/\/)(?:\*\* )?)(.*)$/s;
const GAP = /^(?:[-=_*─━ー＝]{3,}|```\w*)?$/;

interface Entry {
  label: string;
  value: string;
  line: number;
}

const lineAt = (number: number): Statement => say("line", { number });

function labelled(text: string): { label: string; value: string } | null {
  const [, bracketed, plain, value = ""] = LABELLED.exec(text) ?? [];
  const label = (bracketed ?? plain)?.replaceAll("**", "").trim();
  const isClock = /\d$/.test(label ?? "") && /^\d\d/.test(value);
  return label && !isClock ? { label, value: value.trim() } : null;
}

export function looksLikeCards(text: Buffer, naming: Naming): boolean {
  const lines = text.toString("utf8", 0, BYTES_SEARCHED_FOR_LABELS).split(LINE_BREAK);
  return (
    fieldsNamed(
      lines.flatMap((line) => labelled(line)?.label ?? []),
      naming,
    ).size > 1
  );
}

async function* linesOf(text: Buffer, onProgress?: Progress): AsyncGenerator<string[]> {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const slice of inSlices(text, onProgress)) {
    // A CR at the end of a slice may be half of a CRLF.
    const lines = (rest + decoder.decode(slice, { stream: true })).split(/\r\n|\r(?!$)|\n/);
    rest = lines.pop() ?? "";
    checkLimit("cellLength", rest.length);
    yield lines;
  }
  yield [rest.trimEnd()];
}

/** Gathers lines into cards. A card ends where one of its labels comes again. */
class Cards {
  readonly grid = new Grid();
  readonly labels = new Map<string, number>();
  readonly warnings: Statement[] = [];
  private card: Entry[] = [];
  /** How many of the card's entries came before the latest empty line. */
  private beforeGap = 0;

  constructor(private readonly naming: Naming) {}

  read(text: string, line: number): void {
    const entry = labelled(text);
    const last = this.card[this.card.length > this.beforeGap ? this.card.length - 1 : -1];
    const continues = !entry || (last && /^\s/.test(text) && this.naming(entry.label).length === 0);
    if (GAP.test(text.trim())) this.beforeGap = this.card.length;
    else if (entry && !continues) this.add({ label: entry.label, value: entry.value, line });
    else if (last) {
      last.value += `\n${text.trim()}`;
      checkLimit("cellLength", last.value.length, lineAt(line));
    } else if (this.labels.size > 0) {
      checkLimit("rows", this.warnings.push(say("noLabel", { place: lineAt(line), text: shown(text) })));
    }
  }

  private add(entry: Entry): void {
    const { label, line } = entry;
    if (!this.labels.has(label)) checkLimit("columns", this.labels.set(label, this.labels.size).size, lineAt(line));
    const earlier = this.card.findIndex((other) => other.label === label);
    if (earlier >= 0 && earlier < this.beforeGap) this.finish(this.beforeGap);
    else if (earlier === 0) this.finish();
    else if (earlier > 0) refuse(say("labelTwice", { label }), lineAt(line));
    this.card.push(entry);
  }

  finish(count = this.card.length): void {
    const entries = this.card.splice(0, count);
    const texts: string[] = [];
    for (const { label, value } of entries) texts[this.labels.get(label) as number] = value;
    this.grid.add(entries[0]?.line ?? 0, texts);
    this.beforeGap = 0;
  }
}

/** Records typed as `label：value` lines. */
export async function readCards(text: Buffer, naming: Naming, { mostBytes, onProgress }: Extent): Promise<Table> {
  const cards = new Cards(naming);
  let line = 0;
  for await (const lines of linesOf(text.subarray(0, mostBytes), onProgress))
    lines.forEach((each) => cards.read(each, ++line));
  if (text.length <= mostBytes) cards.finish();
  const { grid, labels, warnings } = cards;
  function* rows(): ReturnType<Table["rows"]> {
    for (const row of grid.rows) yield { place: say("recordAtLine", { number: row.number }), values: textsOf(row) };
  }
  return { format: "cards", headers: [...labels.keys()], rowCount: grid.rows.length, rows, warnings };
}
