import { useRouter } from "next/navigation";
import { useRef, useState } from "react";
import { ApiFailure, withQuery, asFailure, failureOf } from "@/components/ui/call-api";
import { SHEET_LIMITS } from "@/lib/connectors/sheet/limits";
import type {
  ImportDetail,
  ImportEvent,
  ImportProgress,
  RememberedMapping,
  RememberedUse,
} from "@/lib/protocol/imports";
import type { SheetChoices, SheetLayout } from "@/lib/protocol/sheet-layout";

export type Choices = SheetChoices & { timeZone?: string; remembered?: RememberedUse };

interface SendOptions {
  dryRun: boolean;
  signal?: AbortSignal;
  onEvent?: (event: ImportEvent) => void;
}

async function* linesOf(body: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}

/** Sends a file to import, and follows the answer to its end. */
export async function sendFile(
  file: Blob,
  { mapping, words, ...choices }: Choices,
  { dryRun, signal, onEvent }: SendOptions,
): Promise<ImportDetail> {
  if (file.size > SHEET_LIMITS.bytes) throw new ApiFailure("too_large");
  const name = file instanceof File ? file.name : undefined;
  const path = withQuery("/api/v1/imports", {
    ...choices,
    name,
    dryRun,
    detail: true,
    mapping: mapping && JSON.stringify(mapping),
    words: words && JSON.stringify(words),
  });
  const response = await fetch(path, { method: "POST", body: file, signal }).catch(() => {
    throw new ApiFailure("offline");
  });
  if (!response.ok || !response.body) throw failureOf(await response.json().catch(() => null), response.status);
  for await (const line of linesOf(response.body)) {
    const event = JSON.parse(line) as ImportEvent;
    if (event.result) return event.result;
    if (event.problem) throw failureOf(event.problem);
    onEvent?.(event);
  }
  throw new ApiFailure("offline");
}

/** What was sent is kept with its answer, so that the import stores exactly what the preview showed. */
export interface Attempt {
  file: Blob;
  choices: Choices;
  dryRun: boolean;
  layout?: SheetLayout;
  remembered?: RememberedMapping;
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
