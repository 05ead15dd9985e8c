import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { ItemCounts } from "@/lib/rules/decision/judge-items";

// Each differs in fill as well as in colour, like the pips of the stages.
export const ITEM_FILLS = {
  done: "tone-blue bg-tone",
  inDoubt: "tone-amber hatched border border-tone",
  refused: "tone-red border-2 border-tone",
  leftOut: "border-2 border-muted",
  notTried: "border border-dashed border-edge",
} as const;

const PARTS = Object.keys(ITEM_FILLS) as (keyof typeof ITEM_FILLS)[];

interface Props {
  counts: ItemCounts;
  /** A run has the items that it has reserved in doubt, so while it goes on only its progress is drawn. */
  running: boolean;
  /** What the bar shows, in words. */
  label: string;
  /** Its height and width. */
  className?: string;
}

/** One stage's items. A part is never too thin to see, because one item in doubt among thousands still matters. */
export function ItemsBar({ counts, running, label, className = "h-2 w-full" }: Props): ReactNode {
  if (running)
    return (
      <span
        role="progressbar"
        aria-label={label}
        aria-valuemin={0}
        aria-valuemax={counts.total}
        aria-valuenow={counts.done}
        className={clsx("block overflow-hidden rounded-xs bg-line", className)}
      >
        <span
          className={clsx("block h-full motion-safe:transition-[width] motion-safe:duration-500", ITEM_FILLS.done)}
          style={{ width: `${(100 * counts.done) / counts.total}%` }}
        />
      </span>
    );
  return (
    <span role="img" aria-label={label} className={clsx("flex gap-0.5", className)}>
      {PARTS.filter((part) => counts[part] > 0).map((part) => (
        <span
          key={part}
          className={clsx("min-w-2 basis-0 rounded-xs", ITEM_FILLS[part])}
          style={{ flexGrow: counts[part] }}
        />
      ))}
    </span>
  );
}
