import { useRouter } from "next/navigation";
import { useRef, useState } from "react";
import { asFailure, type ApiFailure } from "@/components/ui/call-api";
import type { ImportDetail, ImportProgress } from "@/lib/protocol/imports";
import type { SheetLayout } from "@/lib/protocol/sheet-layout";
import { sendFile, type Choices } from "./send-file";

/** What was sent is kept with its answer, so that the import stores exactly what the preview showed. */
export interface Attempt {
  file: Blob;
  choices: Choices;
  dryRun: boolean;
  layout?: SheetLayout;
  /** While it is under way. */
  progress?: ImportProgress;
  answer?: ImportDetail;
  failure?: ApiFailure;
}

interface Importer {
  attempt: Attempt | undefined;
  /** Takes the place of the attempt before it. */
  send: (file: Blob, choices: Choices, dryRun: boolean) => Promise<void>;
  show: (attempt: Attempt | undefined) => void;
}

export function useImport(): Importer {
  const router = useRouter();
  const [attempt, setAttempt] = useState<Attempt>();
  const latest = useRef<AbortController>(null);

  async function send(file: Blob, choices: Choices, dryRun: boolean): Promise<void> {
    latest.current?.abort();
    const { signal } = (latest.current = new AbortController());
    const update = (change: Partial<Attempt>): void => {
      if (!signal.aborted) setAttempt((before) => before && { ...before, ...change });
    };
    // The columns stay on the page while they are being mapped.
    setAttempt((before) => ({
      ...{ file, choices, dryRun, progress: { step: "opening", share: 0 } },
      layout: before?.file === file ? before.layout : undefined,
    }));
    const outcome = await sendFile(file, choices, { dryRun, signal, onEvent: update }).then(
      (answer) => ({ answer }),
      (error: unknown) => ({ failure: asFailure(error) }),
    );
    update({ ...outcome, progress: undefined });
    // Without a server, a refresh would leave the page.
    if (!dryRun && !("failure" in outcome && outcome.failure.code === "offline")) router.refresh();
  }

  function show(other: Attempt | undefined): void {
    latest.current?.abort();
    setAttempt(other);
  }

  return { attempt, send, show };
}
