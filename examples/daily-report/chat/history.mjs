import { appendFileSync, existsSync, readFileSync } from "node:fs";
import path from "node:path";

/** @typedef {{id: number, channel: string, period: string, text: string, at: string}} Message */

/**
 * @param {string} data
 * @returns {string}
 */
function historyFile(data) {
  return path.join(data, "chat", "messages.jsonl");
}

/**
 * @param {string} data
 * @returns {Message[]} Every channel's messages, oldest first.
 */
export function readMessages(data) {
  if (!existsSync(historyFile(data))) return [];
  const lines = readFileSync(historyFile(data), "utf8").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

/**
 * Like most chats, this one does not look for duplicates: a message sent twice is there twice.
 * @param {string} data
 * @param {Omit<Message, "id" | "at">} message
 * @returns {Message}
 */
export function addMessage(data, message) {
  const stored = { id: readMessages(data).length + 1, at: new Date().toISOString(), ...message };
  appendFileSync(historyFile(data), `${JSON.stringify(stored)}\n`);
  return stored;
}
