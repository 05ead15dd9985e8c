import type { ComponentProps, ReactNode } from "react";

/** A form's text by field name. A field that was left blank is absent. */
export type FormValues = Partial<Record<string, string>>;

type Props = Omit<ComponentProps<"form">, "onSubmit"> & {
  onSubmit: (values: FormValues, form: HTMLFormElement) => void;
};

export function Form({ onSubmit, ...form }: Props): ReactNode {
  return (
    <form
      // Should it be sent before the script has loaded, a password must not end up in the address.
      method="post"
      {...form}
      onSubmit={(event) => {
        event.preventDefault();
        const filled = [...new FormData(event.currentTarget)].filter(([, value]) => typeof value === "string" && value);
        onSubmit(Object.fromEntries(filled) as FormValues, event.currentTarget);
      }}
    />
  );
}
