import { AsyncLocalStorage } from "node:async_hooks";
import {
  ColumnTypeEnum,
  isDriverAdapterError,
  type ColumnType,
  type SqlDriverAdapterFactory,
  type SqlQuery,
  type SqlQueryable,
} from "@prisma/driver-adapter-utils";
import {
  TRANSACTION_LIMITS,
  rowMaker,
  type Client,
  type Direct,
  type Driver,
  type Tx,
} from "@/lib/platform/database/driver";
import { PrismaClient } from "@/lib/platform/database/generated/postgresql/client";
import { withNumberedPlaces } from "./notation";

/** The adapter gives these as text. */
const READERS: Partial<Record<ColumnType, (text: string) => unknown>> = {
  [ColumnTypeEnum.DateTime]: (text) => new Date(text),
  [ColumnTypeEnum.Int64]: Number,
  [ColumnTypeEnum.Numeric]: Number,
};

function statementOf(sql: string, args: unknown[]): SqlQuery {
  const argTypes = args.map(() => ({ scalarType: "unknown", arity: "scalar" }) as const);
  return { sql: withNumberedPlaces(sql), args, argTypes };
}

/** The adapter's own message is only the kind of failure. */
function explain(error: Error): never {
  if (isDriverAdapterError(error)) error.message = error.cause.originalMessage ?? error.message;
  throw error;
}

function directOn(connection: () => SqlQueryable): Direct {
  return {
    async select(sql, parameters) {
      const { columnNames, columnTypes, rows } = await connection()
        .queryRaw(statementOf(sql, parameters))
        .catch(explain);
      return rows.map(
        rowMaker(columnNames.map((name, at) => ({ name, read: READERS[columnTypes[at] as ColumnType] }))),
      );
    },
    async change(sql, times) {
      for (const parameters of times) await connection().executeRaw(statementOf(sql, parameters)).catch(explain);
    },
  };
}

/** Where the adapter leaves the connection of a transaction that is being started. It is null again once that has ended. */
const starting = new AsyncLocalStorage<{ connection: SqlQueryable | null }>();

interface SharedPool {
  client: Client;
  transaction: Driver["transaction"];
  /** Undefined for a client or a transaction of another pool. */
  direct(client: Tx): Direct | undefined;
}

/** Lets our own SQL go to Prisma's adapter by itself, in Prisma's transactions. Through Prisma it costs twice as much. */
export async function sharePool(factory: SqlDriverAdapterFactory): Promise<SharedPool> {
  const pool = await factory.connect();
  const start = pool.startTransaction.bind(pool);
  pool.startTransaction = async (level) => {
    const open = starting.getStore() ?? { connection: null };
    const transaction = await start(level);
    open.connection = transaction;
    // Prisma may end it by itself. A statement that queued up behind that end would be committed on its own.
    const execute = transaction.executeRaw.bind(transaction);
    transaction.executeRaw = (statement) => {
      if (statement.sql === "COMMIT" || statement.sql === "ROLLBACK") open.connection = null;
      return execute(statement);
    };
    return transaction;
  };
  const { provider, adapterName } = factory;
  const adapter = { provider, adapterName, connect: () => Promise.resolve(pool) };
  const client = new PrismaClient({ adapter }) as unknown as Client;
  // Prisma closes only a pool that it has asked for.
  await client.$connect();
  const directs = new WeakMap<Tx, Direct>([[client, directOn(() => pool)]]);

  return {
    client,
    transaction(work) {
      const open: { connection: SqlQueryable | null } = { connection: null };
      function connection(): SqlQueryable {
        if (!open.connection) throw new Error("The transaction has ended.");
        return open.connection;
      }
      return starting.run(open, () =>
        client.$transaction((tx) => {
          directs.set(tx, directOn(connection));
          return work(tx);
        }, TRANSACTION_LIMITS),
      );
    },
    direct: (of) => directs.get(of),
  };
}
