import Papa from "papaparse";

/** One way to take pasted text. An ID may itself hold commas and quotes, so there can be several. */
export interface Reading {
  /** Each line is an ID, each value is, or those of the column with this number are. */
  as: "lines" | "values" | number;
  ids: string[];
}

const DELIMITERS = ["\t", ",", ";", "、"];
const MOST_COLUMNS = 30;

function distinct(values: (string | undefined)[]): string[] {
  return [...new Set(values.map((value) => value?.trim() ?? ""))].filter(Boolean);
}

function tableReadings(text: string): Reading[] {
  const delimiter = DELIMITERS.find((each) => text.includes(each)) ?? "\t";
  // People put a space before a quoted value, which CSV does not allow.
  const tight = text.replaceAll(new RegExp(`(^|${delimiter}) +"`, "gm"), '$1"');
  const parse = (fastMode?: true): Papa.ParseResult<string[]> =>
    Papa.parse<string[]>(tight, { delimiter, newline: "\n", skipEmptyLines: "greedy", fastMode });
  const quoted = parse();
  // Quotes that do not pair up belong to the IDs.
  const rows = (quoted.errors.length > 0 ? parse(true) : quoted).data;
  const width = rows.length > 1 ? rows.reduce((most, row) => Math.max(most, row.length), 0) : 0;
  const columns = Array.from({ length: Math.min(width, MOST_COLUMNS) }, (_, column) => ({
    as: column + 1,
    ids: distinct(rows.map((row) => row[column])),
  }));
  return [{ as: "values", ids: distinct(rows.flat()) }, ...columns];
}

/** Every different list of IDs that the text can stand for. */
export function readingsOf(pasted: string): Reading[] {
  const text = pasted.replaceAll(/\r\n?/g, "\n");
  const lines = distinct(text.split("\n"));
  // No ID holds a tab.
  const whole: Reading[] = lines.some((line) => line.includes("\t")) ? [] : [{ as: "lines", ids: lines }];
  const readings = [...whole, ...tableReadings(text)].filter(({ ids }) => ids.length > 0);
  return readings.filter(({ ids }, at) => at === readings.findIndex((other) => isSame(other.ids, ids)));
}

function isSame(one: string[], other: string[]): boolean {
  return one.length === other.length && one.every((id, at) => id === other[at]);
}

/** The reading that must be meant, because no other names different items in doubt. Otherwise the person has to choose. */
export function plainReading(readings: Reading[], inDoubt: ReadonlySet<string>): Reading | undefined {
  if (readings.length === 1) return readings[0];
  const named = ({ ids }: Reading): string[] => ids.filter((id) => inDoubt.has(id)).sort();
  const [shortest, ...others] = readings
    .filter((reading) => named(reading).length > 0)
    .sort((a, b) => a.ids.length - b.ids.length);
  return shortest && others.every((other) => isSame(named(other), named(shortest))) ? shortest : undefined;
}
