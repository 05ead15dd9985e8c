import { instantsShowing, zoneNamed } from "@/lib/rules/schedule/zones";
import { hasEnded, type LedgerRow } from "./read-ledger";

const NAME = /^(\d{4}-\d\d-\d\d)_(\d\d)-(\d\d)-(\d\d)[\w.-]*\.md$/;
const toSecond = (time: number): number => Math.floor(time / 1000) * 1000;

type Reading = (wall: number, row: LedgerRow) => number[];

function match(rows: LedgerRow[], names: string[], instantsOf: Reading): Map<string, string> {
  const free = new Map(
    names.flatMap((name): [string, number][] => {
      const [, date, ...time] = NAME.exec(name) ?? [];
      return date ? [[name, Date.parse(`${date}T${time.join(":")}Z`)]] : [];
    }),
  );
  const matched = new Map<string, string>();
  const take = (row: LedgerRow, until: number): void => {
    const within = [...free].flatMap(([name, wall]) =>
      instantsOf(wall, row)
        .filter((at) => at >= toSecond(row.claimed.at) && at <= until)
        .map((at) => ({ name, at })),
    );
    const last = within.sort((a, b) => a.at - b.at).at(-1);
    if (last && free.delete(last.name)) matched.set(row.attempt.id, last.name);
  };

  const ends = rows.flatMap((row) =>
    hasEnded(row.attempt.status) && row.finished ? { row, at: row.finished.at } : [],
  );
  for (const { row, at } of ends.sort((a, b) => a.at - b.at)) take(row, at);
  // One that died while it was delivering has left a file too, but it gets only what no other can have written.
  rows.forEach((row, position) => {
    if (hasEnded(row.attempt.status) || (row.attempt.alive && !row.finished)) return;
    take(row, Math.min(row.finished?.at ?? Infinity, toSecond(rows[position + 1]?.claimed.at ?? Infinity) - 1));
  });
  return matched;
}

/**
 * Gives the output file of each of one job's attempts, by attempt ID. A file's name is what Hermes' clock showed, with
 * no offset. The attempt's own times say what the offset was, which holds even after the zone has been changed.
 */
export function matchOutputs(rows: LedgerRow[], names: string[], timeZone: string): Map<string, string> {
  const byOffset = match(rows, names, (wall, { claimed, finished }) =>
    [finished ?? claimed, claimed].map(({ offset }) => wall - offset),
  );
  if (byOffset.size > 0) return byOffset;
  const ended = rows.filter(({ attempt }) => hasEnded(attempt.status));
  return match(ended, names, (wall) => instantsShowing(zoneNamed(timeZone), wall));
}
