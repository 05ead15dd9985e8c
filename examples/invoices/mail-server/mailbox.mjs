import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** @typedef {{at: string, to: string, subject: string, message: string}} Mail */

/**
 * @param {string} data
 * @returns {string}
 */
function mailboxFile(data) {
  return path.join(data, "mail.jsonl");
}

/**
 * @param {string} data
 * @returns {Mail[]} Oldest first.
 */
export function readMails(data) {
  if (!existsSync(mailboxFile(data))) return [];
  const lines = readFileSync(mailboxFile(data), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/**
 * Like any mail server, this one does not look for duplicates: a mail that was sent twice is there twice.
 * @param {string} data
 * @param {string} to
 * @param {string} message As it came, with its headers.
 * @returns {void}
 */
export function keepMail(data, to, message) {
  const subject = /^Subject: *(.*)/im.exec(message)?.[1] ?? "";
  mkdirSync(data, { recursive: true });
  appendFileSync(mailboxFile(data), `${JSON.stringify({ at: new Date().toISOString(), to, subject, message })}\n`);
}
