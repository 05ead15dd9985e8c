import {
  ColumnTypeEnum,
  type ArgType,
  type ColumnType,
  type SqlDriverAdapterFactory,
  type SqlQuery,
  type SqlQueryable,
} from "@prisma/driver-adapter-utils";
import type { Database, Statement } from "better-sqlite3";
import { memoize } from "@/lib/base/collections";
import { rowMaker, type Direct, type Row } from "@/lib/platform/database/driver";

const STATEMENTS_KEPT = 200;
/** SQLite's own limit. Prisma assumes the 999 of old versions, and refuses what it cannot split to fit. */
const MOST_PARAMETERS = 32_766;

/** The types that the migrations declare. SQLite keeps a time and a boolean as integers. */
const TYPES: Record<string, { prisma: ColumnType; read?: (stored: number) => unknown }> = {
  TEXT: { prisma: ColumnTypeEnum.Text },
  BLOB: { prisma: ColumnTypeEnum.Bytes },
  INTEGER: { prisma: ColumnTypeEnum.Int32 },
  DATETIME: { prisma: ColumnTypeEnum.DateTime, read: (stored) => new Date(stored) },
  BOOLEAN: { prisma: ColumnTypeEnum.Boolean, read: (stored) => stored !== 0 },
};

function stored(value: unknown): unknown {
  return value instanceof Date || typeof value === "boolean" ? Number(value) : value;
}

/** Prisma may send these as text. */
const PARSERS: Partial<Record<ArgType["scalarType"], (text: string) => unknown>> = {
  int: Number,
  bigint: BigInt,
  datetime: Date.parse,
  bytes: (text) => Buffer.from(text, "base64"),
};

function parametersOf({ args, argTypes }: SqlQuery): unknown[] {
  return args.map((value, at) => {
    const parse = PARSERS[argTypes[at]?.scalarType ?? "unknown"];
    return parse && typeof value === "string" ? parse(value) : stored(value);
  });
}

function selecting(statement: Statement): (parameters: unknown[]) => Row[] {
  const toRow = rowMaker(statement.columns().map(({ name, type }) => ({ name, read: TYPES[type ?? ""]?.read })));
  return (parameters) => (statement.raw().all(parameters.map(stored)) as unknown[][]).map(toRow);
}

/**
 * Lets Prisma and our own SQL share a connection, and so a transaction. Prisma's adapter for better-sqlite3 keeps its
 * connection to itself, and through it a commit of records takes half as long again. So this is a driver adapter of ours.
 */
export function shareConnection(database: Database): { adapter: SqlDriverAdapterFactory; direct: Direct } {
  const prepared = memoize(STATEMENTS_KEPT, (sql: string) => database.prepare(sql));
  const selects = memoize(STATEMENTS_KEPT, (sql: string) => selecting(database.prepare(sql)));

  const names = { provider: "sqlite", adapterName: "resumegate" } as const;
  const queryable: SqlQueryable = {
    ...names,
    executeRaw: async (query) => prepared(query.sql).run(parametersOf(query)).changes,
    async queryRaw(query) {
      const statement = prepared(query.sql);
      if (!statement.reader) {
        statement.run(parametersOf(query));
        return { columnNames: [], columnTypes: [], rows: [] };
      }
      const columns = statement.columns();
      return {
        columnNames: columns.map(({ name }) => name),
        columnTypes: columns.map(({ type }) => TYPES[type ?? ""]?.prisma ?? ColumnTypeEnum.UnknownNumber),
        rows: statement.raw().all(parametersOf(query)) as unknown[][],
      };
    },
  };
  // Prisma sends COMMIT and ROLLBACK as statements. Its hooks only free a connection, and this one is the caller's.
  const keep = async (): Promise<void> => undefined;

  return {
    adapter: {
      ...names,
      connect: async () => ({
        ...queryable,
        async startTransaction() {
          // SQLite waits for another process's write only here. Once a transaction has read, it fails at once instead.
          prepared(database.readonly ? "BEGIN" : "BEGIN IMMEDIATE").run();
          return { ...queryable, options: { usePhantomQuery: false }, commit: keep, rollback: keep };
        },
        executeScript: async (script) => void database.exec(script),
        getConnectionInfo: () => ({ maxBindValues: MOST_PARAMETERS, supportsRelationJoins: false }),
        dispose: keep,
      }),
    },
    direct: {
      select: (sql, parameters) => selects(sql)(parameters),
      change(sql, times) {
        if (!database.inTransaction) throw new Error("The transaction has ended.");
        const statement = prepared(sql);
        for (const parameters of times) statement.run(parameters.map(stored));
      },
    },
  };
}
