"use client";

import { useTranslations } from "next-intl";
import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { createPortal } from "react-dom";

export function LoadingBar(): ReactNode {
  const t = useTranslations("common");
  return createPortal(
    <div role="status" className="fixed inset-x-0 top-0 z-50 h-0.5 overflow-hidden">
      <div className="h-full w-1/3 animate-progress bg-action" />
      <span className="sr-only">{t("loading")}</span>
    </div>,
    document.body,
  );
}

function WhileLoading(): ReactNode {
  return useLinkStatus().pending && <LoadingBar />;
}

/** Nothing is fetched ahead: a page read a minute ago could show a state that is no longer true. */
export function Link({ children, ...rest }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...rest}>
      {children}
      <WhileLoading />
    </NextLink>
  );
}
