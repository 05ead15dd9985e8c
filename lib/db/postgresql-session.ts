import { randomUUID } from "node:crypto";

/** Names this process to PostgreSQL, and to the other servers. */
export const SERVER_NAME = `resumegate ${randomUUID()}`;

export const SESSION_SETTINGS = {
  application_name: SERVER_NAME,
  // No transaction of ours waits for anything but the database. One that sits idle is a frozen server's, and holds locks.
  idle_in_transaction_session_timeout: 10_000,
};
