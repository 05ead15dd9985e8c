import { useEffect, useState } from "react";
import { type ApiFailure, asFailure, callApi } from "./call-api";

const TYPING_PAUSE_MS = 250;

interface Read<Answer> {
  data?: Answer;
  failure?: ApiFailure;
}

/** Reads a path that changes as the person types. Never shows the answer to an earlier path. */
export function useApiRead<Answer>(path: string | null): Read<Answer> {
  const [read, setRead] = useState<Read<Answer> & { path: string }>();
  useEffect(() => {
    if (!path) return;
    let wanted = true;
    const timer = setTimeout(async () => {
      const result = await callApi<Answer>("GET", path).then(
        (data) => ({ data }),
        (error: unknown) => ({ failure: asFailure(error) }),
      );
      if (wanted) setRead({ path, ...result });
    }, TYPING_PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [path]);
  return read?.path === path ? read : {};
}
