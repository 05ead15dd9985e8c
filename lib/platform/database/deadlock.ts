interface PrismaError {
  meta?: { driverAdapterError?: { cause?: { originalCode?: unknown } } };
}

/**
 * Whether PostgreSQL rolled the transaction back to let another one go on. Jobs are locked in one order, but one that
 * is being made, or taken up by a source, can only be locked after the rest.
 */
export function isDeadlock(error: unknown): boolean {
  return (error as PrismaError | null)?.meta?.driverAdapterError?.cause?.originalCode === "40P01";
}
