import { localDay } from "./invocation";

const DAY_MS = 86_400_000;
const NEAR_DAYS = 7;

/** The usual ways to write one day. With a short year it has to stand alone, or any long ID would hold some date. */
function waysToWrite(time: number): string[] {
  const [year = "", number, day] = localDay(time).split("-");
  const month = `(${number}|${new Date(time).toDateString().split(" ")[1]}[a-z]*)`;
  const orders = (own: string): string[] =>
    [
      [own, month, day],
      [day, month, own],
      [month, day, own],
    ].map((parts) => parts.join("[-_/., ]{0,2}"));
  return [...orders(year), ...orders(year.slice(2)).map((order) => `(?<![a-z\\d])${order}(?![a-z\\d])`)];
}

/** Whether the text seems to be made from the clock: a day within a week of `time`, its weekday, or its seconds. */
export function holdsDate(text: string, time: number): boolean {
  const isNear = (seconds: string): boolean => Math.abs(Number(seconds) * 1000 - time) <= NEAR_DAYS * DAY_MS;
  if (text.match(/(?<!\d)\d{10}/g)?.some(isNear)) return true;
  const weekday = `(?<![a-z\\d])${new Date(time).toDateString().split(" ")[0]}([a-z]{0,3}day)?(?![a-z\\d])`;
  if (!/\d\d/.test(text)) return new RegExp(weekday, "i").test(text);
  const days = Array.from({ length: 2 * NEAR_DAYS + 1 }, (_, at) => time + (at - NEAR_DAYS) * DAY_MS);
  return new RegExp([weekday, ...days.flatMap(waysToWrite)].join("|"), "i").test(text);
}
