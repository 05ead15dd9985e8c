import type { ReactNode } from "react";

/** React moves this to the head, and it follows a change of language or count with no request. */
export function PageTitle({ children }: { children: string }): ReactNode {
  return <title>{`${children} · Resumegate`}</title>;
}
