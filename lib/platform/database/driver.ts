import type { Prisma, PrismaClient } from "./generated/sqlite/client";

export type * from "./generated/sqlite/client";

/** Both clients come from one set of models, so the types of one serve for both. */
export type Client = PrismaClient;
export type Tx = Prisma.TransactionClient;

export type Row = { [column: string]: unknown };

/** Gives the function that makes a row of a statement's values. `read` converts a column's value where it is not null. */
export function rowMaker<Stored>(
  columns: { name: string; read?: (stored: Stored) => unknown }[],
): (values: unknown[]) => Row {
  // Rows are copies of one object, so that they share its shape however many columns they have.
  const blank: Row = Object.fromEntries(columns.map(({ name }) => [name, null]));
  return (values) => {
    const row = { ...blank };
    columns.forEach(({ name, read }, at) => {
      const value = values[at];
      if (value !== null) row[name] = read ? read(value as Stored) : value;
    });
    return row;
  };
}

/** Our own SQL, with `?` for each parameter, on Prisma's connection. Through Prisma, each value is converted twice. */
export interface Direct {
  select(sql: string, parameters: unknown[]): Row[] | Promise<Row[]>;
  /** Runs it once for each list of parameters. Only inside a transaction. */
  change(sql: string, times: unknown[][]): void | Promise<void>;
}

/** All that differs between SQLite and PostgreSQL. */
export interface Driver {
  dialect: "sqlite" | "postgresql";
  reader: Client;
  transaction<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result>;
  /** `client` is the reader or a transaction. */
  direct(client: Tx): Direct;
  /** Holds these jobs and the rest of their chains against other writers until the transaction ends. Gives their keys. */
  lockJobs(tx: Tx, keys: string[]): Promise<string[]>;
  /** Holds a name that stands for no row. */
  lockName(tx: Tx, name: string): Promise<void>;
  /** A SELECT that yields `rows` from one JSON parameter, so that any number of rows is one statement. */
  rowSource(table: string, columns: string[], rows: Row[]): { select: string; json: string };
  /** SQL for a time column as milliseconds since 1970, to calculate with. */
  milliseconds(column: string): string;
  /** What follows a column to say that it has one of these values, from one parameter. */
  oneOf(values: (string | number)[]): { condition: string; parameter: unknown };
  close(): Promise<void>;
}

/** A writer may wait behind others, and a large change takes long, so Prisma's five seconds are far too short. */
export const TRANSACTION_LIMITS = { maxWait: 60_000, timeout: 600_000 };
