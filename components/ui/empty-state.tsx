import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "./badge";

interface Props {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  /** It is all that the page shows, so its title is the page's. */
  wholePage?: boolean;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, tone = "tone-gray", title, wholePage, children }: Props): ReactNode {
  const Heading = wholePage ? "h1" : "h2";
  return (
    <div
      className={clsx(
        "mx-auto flex max-w-lg flex-col items-center gap-2 px-4 text-center",
        wholePage ? "py-24" : "py-12",
      )}
    >
      <span className={clsx("mb-1 rounded-full bg-tone-soft p-3 text-tone", tone)}>
        <Icon className="size-6" />
      </span>
      <Heading className="text-lg font-semibold">{title}</Heading>
      <div className="flex flex-col items-center gap-3 text-sm text-muted">{children}</div>
    </div>
  );
}
