import type { ComponentProps, ReactNode } from "react";
import { Button } from "./button";
import { FailureNotice } from "./notice";
import { useAction } from "./use-api";

type Props = Omit<ComponentProps<typeof Button>, "onClick" | "busy"> & { action: () => Promise<unknown> };

/** For a write that needs no words from the person. Put it in a wrapping row: a failure takes the next line. */
export function ActionButton({ action, ...button }: Props): ReactNode {
  const { run, busy, failure } = useAction();
  return (
    <>
      <Button {...button} busy={busy} onClick={() => run(action)} />
      <FailureNotice failure={failure} className="order-last w-full" />
    </>
  );
}
