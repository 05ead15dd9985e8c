import { statements } from "@/lib/base/statement";

export const scheduleErrors = {
  unknownZone: '"{name}" is not a known time zone. Give an IANA name, such as Asia/Tokyo or UTC.',
  notZone: "Give an IANA time zone, such as Asia/Tokyo or UTC.",
  noCalendar:
    'There is no calendar named "{name}". Give {japan} for Japan\'s public holidays, or add it under Settings, Calendars.',
  neverFires: '"{cron}" never fires: no date and time in {timeZone} matches it.',
  sharedPeriod:
    "The runs at {first} and {second} would both work on {period}, and a period must have one run. Choose a smaller period unit, or run less often.",
  reboot: "@reboot has no times at which a run can be expected. Leave the schedule out.",
  unknownNickname: '"{line}" is not known. Use one of {nicknames}.',
  outside: "{value} is outside {least} to {most}.",
  zeroStep: "A step cannot be 0.",
  badNth: "# takes a number from 1 to 5.",
  backwards: "The range {range} runs backwards. Write it as two ranges with a comma between.",
  examples: "Write something like {examples} or {last}.",
  badField: 'The {field} field, "{text}", is not valid. {cause}',
  badLine: '"{line}" is not a valid cron line.',
  fieldCount: "A cron line has five fields (minute, hour, day of month, month, day of week), and this has {count}.",
  minute: "minute",
  hour: "hour",
  dayOfMonth: "day of month",
  month: "month",
  dayOfWeek: "day of week",
  quartz: "This looks like a Quartz line.",
  eventBridge: "This looks like an EventBridge line.",
  hasYear: "The last one looks like a year.",
  hasSeconds: "The first one looks like seconds.",
  noCommand: "Give the schedule alone, with no command.",
  sundayDiffers: "There Sunday is 1, and in cron it is 0.",
  spring: "If the line is from Spring, keep its own weekday numbers.",
  everyYear: "That runs in every year.",
  withinMinute: "It runs several times a minute, which five fields cannot say.",
  noRewrite: "It cannot be rewritten field by field.",
  rewritten: 'In five fields it is "{line}".',
} as const;

export const scheduleError = statements("errors.schedule", scheduleErrors);
