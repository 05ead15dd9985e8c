import type { ReactNode } from "react";

/** React moves this to the head, and it follows a change of language or count with no request. */
export function PageTitle({ children }: { children: string }): ReactNode {
  return <title>{`${children} · Resumegate`}</title>;
}

interface Props {
  title: string;
  lead?: ReactNode;
  /** The page's own actions. */
  children?: ReactNode;
}

export function PageHeading({ title, lead, children }: Props): ReactNode {
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 flex-1 basis-64">
        <h1 className="text-xl font-semibold tracking-tight sm:text-2xl">{title}</h1>
        {lead && <div className="mt-1 max-w-3xl text-muted">{lead}</div>}
      </div>
      {children && <div className="flex flex-wrap items-center gap-2">{children}</div>}
    </div>
  );
}
