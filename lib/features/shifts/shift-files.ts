import { csvFile } from "@/lib/base/csv";
import type { Translator } from "@/lib/i18n/translator";
import { COLUMNS, headingOf, type Section, type ShiftText } from "./shift-text";

/**
 * For use inside a line. Markdown lets a backslash disarm any punctuation, so no markup, HTML, mention or address in
 * it takes effect. Signs that act only at a line's start are left, to keep dates readable.
 */
function inline(text: string): string {
  return text.replace(/[\\`*_[\]<>|~&#$@!]|:(?=\/\/)|(?<=www)\./gi, "\\$&").replace(/\r\n|[\r\n\u2028\u2029]/g, "<br>");
}

const fact = (label: string, text: string): string => `- **${label}**: ${inline(text)}`;

function markdownBlocks({ name, columns, rows }: Section, t: Translator): string[] {
  if (rows.length === 0) return [];
  // A hand-off has too much to say for a table's row.
  if (name === "handoffs") {
    return rows.flatMap((row) => [
      `### ${inline(`${row.job} · ${row.period}`)}`,
      columns.flatMap((column) => (row[column] ? [fact(headingOf(t, name, column), row[column])] : [])).join("\n"),
    ]);
  }
  const lines = [
    columns.map((column) => headingOf(t, name, column)),
    columns.map(() => "---"),
    ...rows.map((row) => columns.map((column) => inline(row[column] ?? ""))),
  ];
  return [lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")];
}

export function shiftMarkdown({ title, facts, sections }: ShiftText, t: Translator): string {
  const blocks = [
    `# ${title}`,
    facts.map(([label, text]) => fact(label, text)).join("\n"),
    ...sections.flatMap((section) =>
      [`## ${section.title}`, ...markdownBlocks(section, t), section.remark ?? []].flat(),
    ),
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** One table, so that a spreadsheet can filter it. The first column names the section. */
export function shiftCsv({ title, facts, sections }: ShiftText, t: Translator): string {
  const parts = [
    { title, rows: facts.map(([what, details]) => ({ what, details })) as Section["rows"] },
    ...sections.map(({ title, rows, remark }) => ({ title, rows: remark ? [...rows, { details: remark }] : rows })),
  ];
  return csvFile([
    [t("shift.column.section"), ...COLUMNS.map((column) => t(`shift.column.${column}`))],
    ...parts.flatMap((part) => part.rows.map((row) => [part.title, ...COLUMNS.map((column) => row[column] ?? "")])),
  ]);
}
