import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details className="min-w-0 [&[open]>summary>svg]:rotate-90">
      <summary className="flex min-h-8 list-none items-center gap-1.5 rounded text-sm [&::-webkit-details-marker]:hidden">
        <ChevronRight className="size-3.5 text-muted" />
        <span className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2.5 gap-y-0.5 py-1">{summary}</span>
      </summary>
      <div className="space-y-3 pt-1 pb-2 sm:pl-5">{children}</div>
    </details>
  );
}
