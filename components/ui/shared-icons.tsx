import type { LucideIcon } from "lucide-react";
import { createContext, use, useId, type ReactNode } from "react";

const SIZE = 24;
const IconIds = createContext<Map<LucideIcon, string> | null>(null);

/** For a long list: each of these icons is drawn once, and every `ListIcon` inside refers to that drawing. */
export function SharedIcons({ icons, children }: { icons: LucideIcon[]; children: ReactNode }): ReactNode {
  const prefix = useId();
  const ids = new Map([...new Set(icons)].map((icon, at) => [icon, `${prefix}${at}`]));
  return (
    <IconIds value={ids}>
      <span hidden>
        {[...ids].map(([Icon, id]) => (
          <Icon key={id} id={id} style={{ width: SIZE, height: SIZE }} />
        ))}
      </span>
      {children}
    </IconIds>
  );
}

export function ListIcon({ icon: Icon, className }: { icon: LucideIcon; className: string }): ReactNode {
  const id = use(IconIds)?.get(Icon);
  if (!id) return <Icon className={className} />;
  return (
    <svg viewBox={`0 0 ${SIZE} ${SIZE}`} aria-hidden className={`lucide ${className}`}>
      <use href={`#${id}`} />
    </svg>
  );
}
