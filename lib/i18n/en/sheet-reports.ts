/** The reasons that a sheet's reader writes. With other English, rows that were imported before would count as changed. */
export const sheetReports = {
  columnSays: '"{header}" is "{value}".',
  onlyEnded: "{sign} Nothing says that it succeeded.",
} as const;
