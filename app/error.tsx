"use client";

import type { ReactNode } from "react";
import { PageFailed } from "@/components/shell/error-pages";

export default function LayoutFailed({ error }: { error: Error }): ReactNode {
  return (
    <main>
      <PageFailed error={error} />
    </main>
  );
}
