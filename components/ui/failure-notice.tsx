import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { ApiFailure } from "./call-api";
import { Notice } from "./notice";

interface Props {
  failure: ApiFailure | null | undefined;
  /** Replaces the general wording of the failure's code. */
  title?: string;
  className?: string;
}

/** Says in the reader's language what kind of failure it was, with the server's own words beneath. */
export function FailureNotice({ failure, title, className }: Props): ReactNode {
  const t = useTranslations("common.problem");
  if (!failure) return null;
  const heading = title ?? t(t.has(failure.code) ? failure.code : "fault");
  return (
    <Notice role="alert" tone="tone-red" title={heading} className={className}>
      {failure.errors.length > 0 ? (
        <ul lang="en" className="space-y-0.5">
          {failure.errors.map(({ path, message }, index) => (
            <li key={index}>
              {path && <span className="font-medium">{path}: </span>}
              {message}
            </li>
          ))}
        </ul>
      ) : (
        failure.message && failure.message !== heading && <p lang="en">{failure.message}</p>
      )}
    </Notice>
  );
}
