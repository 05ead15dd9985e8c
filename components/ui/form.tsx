import { useId, type ComponentProps, type ReactNode } from "react";
import { FormErrors } from "./form-errors";

/** A form's text by field name. A field that was left blank is absent. */
export type FormValues = Partial<Record<string, string>>;

type FormProps = Omit<ComponentProps<"form">, "onSubmit"> & {
  onSubmit: (values: FormValues, form: HTMLFormElement) => void;
};

export function Form({ onSubmit, children, ...form }: FormProps): ReactNode {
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
    >
      <FormErrors>{children}</FormErrors>
    </form>
  );
}

export function FormSection({
  title,
  lead,
  children,
}: {
  title: string;
  lead: string;
  children: ReactNode;
}): ReactNode {
  const titleId = useId();
  return (
    <section
      aria-labelledby={titleId}
      className="grid grid-cols-1 gap-x-10 gap-y-3 p-4 sm:p-5 lg:grid-cols-[17rem_minmax(0,1fr)]"
    >
      <div>
        <h2 id={titleId} className="font-semibold">
          {title}
        </h2>
        <p className="mt-0.5 text-sm text-muted">{lead}</p>
      </div>
      <div className="max-w-3xl space-y-4">{children}</div>
    </section>
  );
}
