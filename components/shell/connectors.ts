import { useLocale } from "next-intl";
import { createContext, use } from "react";
import type { ConnectorView, Localized } from "@/lib/protocol/sources";

export const ConnectorsContext = createContext<ConnectorView[]>([]);

/** Finds a connector by a source's kind, or by a way of resuming. Our own ways have none. */
export function useConnectors(): (kind: string | undefined) => ConnectorView | undefined {
  const connectors = use(ConnectorsContext);
  return (kind) => connectors.find((connector) => connector.kind === kind);
}

/** The name of the system that defines a job's stages, if one does. */
export function useStagesSystem(source: { kind: string } | null): string | undefined {
  const connector = useConnectors()(source?.kind);
  return connector?.definesStages ? connector.title : undefined;
}

/** Gives a connector's own words in the reader's language. */
export function useConnectorWords(): (words: Localized | undefined) => string | undefined {
  const locale = useLocale();
  return (words) => words?.[locale];
}
