/** The built-in calendar, and the list of holidays that a team's own can start from. */
export const JAPAN = "jp";

/** Two spellings with the same key name the same calendar. */
export function calendarKey(name: string): string {
  return name.normalize("NFKC").trim().toLowerCase();
}

export interface CalendarDays {
  holidays: typeof JAPAN | null;
  /** 0 is Sunday. */
  weekdaysOff: number[];
  daysOff: string[];
  workingDays: string[];
}

export interface CalendarView extends CalendarDays {
  name: string;
  builtIn: boolean;
}

export interface CalendarList {
  items: CalendarView[];
  /** The last date for which Japan's public holidays are known. */
  holidaysKnownUntil: string;
}
