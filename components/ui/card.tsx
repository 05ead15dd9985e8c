import { clsx } from "clsx";
import { type ReactNode, useId } from "react";

export const PANEL = "min-w-0 rounded-xl border border-line bg-surface shadow-xs";

interface Props {
  title: string;
  /** Stands at the far end of the title's line. */
  aside?: ReactNode;
  /** The content reaches the card's edges, as a table does. */
  flush?: boolean;
  className?: string;
  children: ReactNode;
}

export function Card({ title, aside, flush, className, children }: Props): ReactNode {
  const titleId = useId();
  return (
    <section aria-labelledby={titleId} className={clsx(PANEL, className)}>
      <div className="flex min-h-11 flex-wrap items-center justify-between gap-x-3 gap-y-1 px-4 py-1.5">
        <h2 id={titleId} className="font-semibold">
          {title}
        </h2>
        {aside}
      </div>
      <div className={clsx(!flush && "px-4 pb-4")}>{children}</div>
    </section>
  );
}
