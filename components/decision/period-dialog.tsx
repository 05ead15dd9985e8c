import type { ReactNode } from "react";
import { callApi } from "@/components/api/call-api";
import type { FormValues } from "@/components/ui/form";
import { FormDialog, type FormDialogProps } from "@/components/ui/form-dialog";
import { useDecisionPage, versionedKey } from "./decision-context";
import { OutdatedNotice, useSeenVersion } from "./seen-version";

type Props = Omit<FormDialogProps, "onSubmit" | "blocked"> & {
  path: string;
  /** The request besides the period and its version; the form's own fields, unless given. */
  body?: (values: FormValues) => object;
};

/** One act on the period, as the person saw it when they opened the dialog. */
export function PeriodDialog({ path, body = (values) => values, onOpen, children, ...dialog }: Props): ReactNode {
  const { decision } = useDecisionPage();
  const seen = useSeenVersion();
  return (
    <FormDialog
      {...dialog}
      blocked={seen.outdated}
      onOpen={() => {
        seen.catchUp();
        onOpen?.();
      }}
      onSubmit={(values) => callApi("POST", path, { ...versionedKey(decision), ...body(values) })}
    >
      {children}
      <OutdatedNotice {...seen} />
    </FormDialog>
  );
}
