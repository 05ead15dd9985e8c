import type { ReactNode } from "react";
import { Link } from "./link";
import { useKeys } from "./shortcuts";

export function TableHead({ headings }: { headings: string[] }): ReactNode {
  return (
    <thead>
      <tr>
        {headings.map((heading) => (
          <th key={heading} scope="col">
            {heading}
          </th>
        ))}
      </tr>
    </thead>
  );
}

/** A link that its whole row of a `.data-table` answers to. */
export function RowLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} data-row-link className="row-link">
      {children}
    </Link>
  );
}

function moveFocus(step: number): void {
  const links = [...document.querySelectorAll<HTMLElement>("[data-row-link]")];
  const current = links.findIndex((link) => link === document.activeElement);
  links[current < 0 ? 0 : current + step]?.focus();
}

/** `j` and `k` move the real focus, so Enter opens the row and a screen reader follows. */
export function useRowKeys(): void {
  useKeys({ j: () => moveFocus(1), k: () => moveFocus(-1) });
}
