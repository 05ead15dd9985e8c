import { isDriverAdapterError, type Error as AdapterFailure } from "@prisma/driver-adapter-utils";

/** SQLite's, the network's, PostgreSQL's classes 08, 53, 57P and 58 and its read-only standby, and Prisma's. */
const CODES =
  /^(SQLITE_(FULL|IOERR|CANTOPEN|READONLY|BUSY|CORRUPT|NOTADB).*|E(CONN[A-Z]+|TIMEDOUT|PIPE|HOSTUNREACH|NETUNREACH|NOTFOUND|AI_AGAIN|NOSPC)|(08|53|58)\w{3}|57P0\d|25006|3D000|P10(01|02|03|08|17)|P20(24|37))$/;
/** What `pg` and Prisma raise without a code of its own. */
const MESSAGES =
  /^(Connection terminated|Client has encountered a connection error|timeout exceeded when trying to connect|Transaction API error: Unable to start)/;

/** How a driver adapter names a failure of the network, which has no code. */
const KINDS: AdapterFailure["kind"][] = ["ConnectionClosed", "DatabaseNotReachable", "SocketTimeout"];

/** What the driver adapter reported. Prisma throws it bare at a transaction's start and end, and else puts it in `meta`. */
function adapterFailure(error: unknown): AdapterFailure | undefined {
  const { meta } = Object(error) as { meta?: object };
  return [error, ...Object.values(meta ?? {})].find((each) => each && isDriverAdapterError(each))?.cause;
}

/** Its own code, and the database's where Prisma has wrapped that. */
function codesOf(error: unknown): string[] {
  return [(Object(error) as NodeJS.ErrnoException).code, adapterFailure(error)?.originalCode].map(String);
}

const IN_DOUBT = "COMMIT_IN_DOUBT";

/** A commit that failed may have been made all the same. Whatever the cause, it is an outage, and is never tried again here. */
export function commitInDoubt(cause: unknown): Error {
  return Object.assign(new Error("The database did not confirm a commit.", { cause }), { code: IN_DOUBT });
}

/** Whether the database is full or out of reach, so that the same request may work later. */
export function isOutage(error: unknown): boolean {
  if (typeof error !== "object" || error === null) return false;
  const { code, syscall, message, cause } = error as NodeJS.ErrnoException;
  const failure = adapterFailure(error);
  return (
    codesOf(error).some((each) => each === IN_DOUBT || CODES.test(each)) ||
    // A PostgreSQL that has stopped leaves no Unix socket.
    (code === "ENOENT" && syscall === "connect") ||
    KINDS.some((kind) => kind === failure?.kind) ||
    MESSAGES.test(message) ||
    isOutage(cause)
  );
}

/**
 * Whether PostgreSQL rolled the transaction back to let another one go on. Jobs are locked in one order, but one that
 * is being made, or taken up by a source, can only be locked after the rest.
 */
export function isDeadlock(error: unknown): boolean {
  return codesOf(error).includes("40P01");
}

/** SQLite calls a quota, or a limit on a file's size, an error of writing. */
const FULL = ["53100", "SQLITE_FULL", "SQLITE_IOERR_WRITE"];

export function isFull(error: unknown): boolean {
  return codesOf(error).some((code) => FULL.includes(code));
}

export function isDuplicate(error: unknown): boolean {
  return adapterFailure(error)?.kind === "UniqueConstraintViolation";
}
