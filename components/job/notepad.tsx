import type { ReactNode } from "react";
import { Mono } from "@/components/ui/facts";

export function Notepad({ notepad }: { notepad: Record<string, string> }): ReactNode {
  return (
    <ul>
      {Object.entries(notepad).map(([key, value]) => (
        <li key={key}>
          <Mono>
            <span className="text-muted">{key} = </span>
            {value}
          </Mono>
        </li>
      ))}
    </ul>
  );
}
