/** Dates as they are typed or pasted from a sheet. What is no date is passed on as it is, for the server to name. */
export function readDates(text = ""): string[] {
  return text
    .normalize("NFKC")
    .split(/[\s,;、]+/)
    .filter(Boolean)
    .map((word) => {
      const [, year, month, day] = /^(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?$/.exec(word) ?? [];
      return year && month && day ? `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}` : word;
    });
}
