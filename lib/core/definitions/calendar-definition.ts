import { z } from "zod";
import { label } from "@/lib/base/fields";
import { JAPAN, calendarKey } from "@/lib/protocol/calendars";

export const calendarName = label(100)
  .refine((name) => !["", ".", ".."].includes(calendarKey(name)), 'A calendar cannot be named "." or "..".')
  .refine((name) => calendarKey(name).length <= 300, "This name is too long once it is normalised.");

const dates = z
  .array(z.iso.date({ error: ({ input }) => `${JSON.stringify(input)} is not a date. Write it like 2026-12-29.` }))
  .max(5000)
  .default([]);

const days = z.object({
  holidays: z
    .literal(JAPAN, { error: `Give "${JAPAN}" for Japan's public holidays, or null.` })
    .nullable()
    .default(null),
  weekdaysOff: z.array(z.int().min(0).max(7)).max(8).default([]),
  daysOff: dates,
  workingDays: dates,
});

export const calendarInput = z
  .strictObject({
    ...days.shape,
    /** The calendar as the caller read it. One that has changed since is not replaced. */
    expect: days.optional(),
    // So that what GET gave can be edited and sent back.
    name: z.string().optional(),
    builtIn: z.boolean().optional(),
  })
  .superRefine(({ daysOff, workingDays }, context) => {
    const off = new Set(daysOff);
    const both = workingDays.find((date) => off.has(date));
    if (both)
      context.addIssue({ code: "custom", path: ["workingDays"], message: `${both} is listed as a day off too.` });
  })
  .meta({ id: "Calendar" });

export type CalendarInput = z.output<typeof calendarInput>;
