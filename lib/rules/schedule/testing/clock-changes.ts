import fc from "fast-check";

/** Past changes only, so that a newer time zone database cannot move them. */
export const CLOCK_CHANGES = [
  ["America/New_York", "2024-03-10T07:00Z"],
  ["America/New_York", "2024-11-03T06:00Z"],
  ["Europe/London", "2024-10-27T01:00Z"],
  ["Australia/Lord_Howe", "2024-04-06T15:00Z"], // back half an hour
  ["Australia/Lord_Howe", "2024-10-05T15:30Z"], // on half an hour
  ["Pacific/Chatham", "2024-04-06T14:00Z"], // back from 03:45
  ["Pacific/Chatham", "2024-09-28T14:00Z"], // on from 02:45
  ["Antarctica/Troll", "2024-03-31T01:00Z"], // on two hours
  ["Antarctica/Troll", "2024-10-27T01:00Z"], // back two hours
  ["America/Santiago", "2024-09-08T04:00Z"], // no midnight
  ["America/Santiago", "2024-04-07T03:00Z"], // midnight turns into 23:00
  ["America/Havana", "2024-11-03T05:00Z"], // two midnights
  ["America/Nuuk", "2024-03-31T01:00Z"], // no 23:00
  ["America/St_Johns", "2010-11-07T02:31Z"], // back from 00:01 into the day before
  ["Pacific/Apia", "2011-12-30T10:00Z"], // no 30 December
  ["Asia/Kathmandu", "1985-12-31T18:30Z"], // on a quarter of an hour
  ["Asia/Tokyo", "2024-02-29T15:00Z"], // no change
].map(([timeZone, at]) => ({ timeZone: timeZone!, at: Date.parse(at!) }));

export interface Field {
  text: string;
  has: (value: number) => boolean;
}

export const EVERY: Field = { text: "*", has: () => true };

/** A cron field together with its meaning, so that a test needs no parser. */
export function field(least: number, most: number, likely: number[]): fc.Arbitrary<Field> {
  const value = fc.oneof(fc.constantFrom(...likely), fc.integer({ min: least, max: most }));
  return fc.oneof(
    fc.constant(EVERY),
    fc
      .integer({ min: 2, max: most })
      .map((step) => ({ text: `*/${step}`, has: (n: number) => (n - least) % step === 0 })),
    fc.tuple(value, value).map(([a, b]) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      return { text: `${from}-${to}`, has: (n: number) => n >= from && n <= to };
    }),
    {
      weight: 3,
      arbitrary: fc
        .uniqueArray(value, { minLength: 1, maxLength: 3 })
        .map((values) => ({ text: values.join(), has: (n: number) => values.includes(n) })),
    },
  );
}

export const minuteField = field(0, 59, [0, 15, 30, 45]);
export const hourField = field(0, 23, [0, 1, 2, 3, 23]);
