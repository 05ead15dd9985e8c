import { digest } from "@/lib/base/digest";
import { cutTo } from "@/lib/base/fields";

const MARK_LENGTH = 8;

/** Shortens another system's name or ID. Two that differ only in their ends stay different. */
export function fitName(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${cutTo(text, length - MARK_LENGTH - 1)}…${digest(text).slice(0, MARK_LENGTH)}`;
}
