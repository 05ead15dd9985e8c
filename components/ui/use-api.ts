import { useRouter } from "next/navigation";
import { useRef, useState, useTransition, useEffect } from "react";
import { asFailure, callApi, type ApiFailure } from "./call-api";

export interface Action {
  /** Resolves to whether the work succeeded. A call made while another is under way is dropped. */
  run: (work: () => Promise<unknown>) => Promise<boolean>;
  /** True until the page shows the result. */
  busy: boolean;
  failure: ApiFailure | null;
}

/** A write, followed by a fresh read of the page. */
export function useAction({ refresh = true }: { refresh?: boolean } = {}): Action {
  const router = useRouter();
  const underWay = useRef(false);
  const [calling, setCalling] = useState(false);
  const [refreshing, startRefresh] = useTransition();
  const [failure, setFailure] = useState<ApiFailure | null>(null);

  async function run(work: () => Promise<unknown>): Promise<boolean> {
    if (underWay.current) return false;
    underWay.current = true;
    setCalling(true);
    setFailure(null);
    const failed = await work().then(() => null, asFailure);
    underWay.current = false;
    setFailure(failed);
    setCalling(false);
    // A refusal for stale facts wants the new ones. After any other failure a refresh could leave the page, and what was typed.
    const stale = failed?.code === "out_of_date" || failed?.code === "gate_closed";
    if (refresh && (!failed || stale)) startRefresh(() => router.refresh());
    return !failed;
  }

  return { run, busy: calling || refreshing, failure };
}

const TYPING_PAUSE_MS = 250;

interface Read<Answer> {
  data?: Answer;
  failure?: ApiFailure;
}

interface ReadOptions {
  /** It reads again whenever this changes, and keeps its answer until the new one is in. */
  asOf?: string | number;
  /** Whether the path holds typed text, so that a pause is awaited. */
  typed?: boolean;
}

/** Reads a path that changes as the person types. The answer to an earlier path is given only as `earlier`. */
export function useApiRead<Answer>(
  path: string | null,
  { asOf, typed = true }: ReadOptions = {},
): Read<Answer> & { earlier?: Answer } {
  const [read, setRead] = useState<Read<Answer> & { path: string }>();
  useEffect(() => {
    if (!path) return;
    let wanted = true;
    const timer = setTimeout(
      async () => {
        const result = await callApi<Answer>("GET", path).then(
          (data) => ({ data }),
          (error: unknown) => ({ failure: asFailure(error) }),
        );
        if (wanted) setRead({ path, ...result });
      },
      typed ? TYPING_PAUSE_MS : 0,
    );
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path, asOf, typed]);
  return read?.path === path ? read : { earlier: read?.data };
}
