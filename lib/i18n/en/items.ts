// The terminal reads these too, so they hold plain placeholders only.
export const items = {
  count: {
    sent: "{count} sent",
    done: "{count} done",
    inDoubt: "{count} in doubt",
    refused: "{count} refused",
    notTried: "{count} not tried",
    leftOut: "{count} left out",
  },
  separator: ", ",
} as const;
