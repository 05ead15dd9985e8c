import type { ReactNode } from "react";
import { NotFound } from "@/components/shell/dead-ends";

export default function UnknownAddress(): ReactNode {
  return (
    <main>
      <NotFound />
    </main>
  );
}
