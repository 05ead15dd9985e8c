import { ApiFailure, withQuery } from "@/components/ui/call-api";
import { SHEET_LIMITS } from "@/lib/connectors/sheet/limits";
import type { ImportDetail, ImportEvent } from "@/lib/protocol/imports";
import type { SheetChoices } from "@/lib/protocol/sheet-layout";

export type Choices = SheetChoices & { timeZone?: string };

interface Options {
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
  { mapping, ...choices }: Choices,
  { dryRun, signal, onEvent }: Options,
): Promise<ImportDetail> {
  if (file.size > SHEET_LIMITS.bytes) throw new ApiFailure("too_large");
  const name = file instanceof File ? file.name : undefined;
  const path = withQuery("/api/v1/imports", {
    ...choices,
    name,
    dryRun,
    detail: true,
    mapping: mapping && JSON.stringify(mapping),
  });
  const response = await fetch(path, { method: "POST", body: file, signal }).catch(() => {
    throw new ApiFailure("offline");
  });
  if (!response.ok || !response.body) {
    const answer = await response.json().catch(() => null);
    throw new ApiFailure(answer?.code ?? "fault", answer?.detail ?? `HTTP ${response.status}`, answer?.errors);
  }
  for await (const line of linesOf(response.body)) {
    const event = JSON.parse(line) as ImportEvent;
    if (event.result) return event.result;
    if (event.problem) throw new ApiFailure(event.problem.code, event.problem.detail, event.problem.errors);
    onEvent?.(event);
  }
  throw new ApiFailure("offline");
}
