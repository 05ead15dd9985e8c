interface SourceTraits {
  /** The product's own name, the same in every language. */
  title: string;
  /** How long after a good sync it counts as stale, unless it was added with another time. */
  staleSeconds: number;
}

/** The systems that are read again and again. Pages import this, so it holds no server code. */
export const SOURCES = {
  hermes: { title: "Hermes Agent", staleSeconds: 300 },
  n8n: { title: "n8n", staleSeconds: 300 },
} as const satisfies Record<string, SourceTraits>;

export type SourceKind = keyof typeof SOURCES;
