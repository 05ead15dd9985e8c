export const figures = {
  errors: {
    notATime: "Give a date such as 2026-10-03, or an RFC 3339 time with an offset, such as 2026-10-03T09:00:00Z.",
    endsBeforeStart: "The range ends before it begins.",
  },
} as const;
