import { type ReactNode, useId } from "react";

export function FormSection({
  title,
  lead,
  children,
}: {
  title: string;
  lead: string;
  children: ReactNode;
}): ReactNode {
  const titleId = useId();
  return (
    <section
      aria-labelledby={titleId}
      className="grid grid-cols-1 gap-x-10 gap-y-3 p-4 sm:p-5 lg:grid-cols-[17rem_minmax(0,1fr)]"
    >
      <div>
        <h2 id={titleId} className="font-semibold">
          {title}
        </h2>
        <p className="mt-0.5 text-sm text-muted">{lead}</p>
      </div>
      <div className="max-w-3xl space-y-4">{children}</div>
    </section>
  );
}
