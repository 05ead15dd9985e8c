import type { ReactNode } from "react";
import { NotFound } from "@/components/shell/error-pages";

export default function UnknownAddress(): ReactNode {
  return (
    <main>
      <NotFound />
    </main>
  );
}
