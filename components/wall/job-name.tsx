import { clsx } from "clsx";
import type { ReactNode } from "react";

/** Where room is short, what a name shares with others gives way first, and its last own words never do. */
export function JobName({ parts }: { parts: string[] }): ReactNode {
  const lastOwn = parts.length - 1 - (parts.length % 2);
  return (
    <span data-name className="flex min-w-0 overflow-hidden whitespace-pre">
      {parts.map((part, at) => (
        <span
          key={at}
          // A part of a few letters is no wider than its shortened form would be.
          className={clsx(
            "overflow-hidden text-ellipsis",
            at === lastOwn
              ? "max-w-3/4 shrink-0"
              : part.length <= 3
                ? "shrink-0"
                : at % 2 === 0
                  ? "min-w-[1.6em] shrink-1000000"
                  : "min-w-[1.6em]",
          )}
        >
          {part}
        </span>
      ))}
    </span>
  );
}
