const MOST_TOOLS = 10;

/** Keeps names only: a tool's input may hold a secret. */
export class DeniedTools {
  private readonly names = new Set<string>();

  add(tool: unknown): void {
    const name = typeof tool === "string" ? /^[\w.:-]{1,100}/.exec(tool)?.[0] : undefined;
    if (this.names.size < MOST_TOOLS) this.names.add(name ?? "a tool");
  }

  get fault(): string | undefined {
    return this.names.size > 0 ? `was denied the use of ${[...this.names].join(", ")}` : undefined;
  }
}
