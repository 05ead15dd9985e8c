import { json } from "node:stream/consumers";
import { languageOf } from "../../language.mjs";
import { addMessage, readMessages } from "./history.mjs";
import { channelsPage, historyPage, unreadablePage } from "./page.mjs";

export const SEND_BEHAVIOURS = /** @type {const} */ ([
  "accept",
  "timeout_before",
  "timeout_after",
  "drop_after",
  "refuse",
]);

/**
 * `nextSend` holds for one message; after it the channel accepts messages again. `historyBlank` makes the history come
 * back empty with no error, as some chats do for a reader who has lost access.
 * @typedef {{nextSend?: (typeof SEND_BEHAVIOURS)[number], historyReadable?: boolean, historyBlank?: boolean}} Behaviour
 * @typedef {{data: string, behaviours: Map<string, Behaviour>}} ChatState
 * @typedef {{status: number, body: string | object} | "hang" | "drop"} Reply A string body is a page.
 */

/**
 * @param {ChatState} chat
 * @param {string} channel
 * @param {Behaviour} change
 * @returns {void}
 */
export function behave(chat, channel, change) {
  chat.behaviours.set(channel, { ...chat.behaviours.get(channel), ...change });
}

/**
 * @param {ChatState} chat
 * @param {import("node:http").IncomingMessage} request
 * @returns {Promise<Reply>}
 */
export async function route(chat, request) {
  const [pathname = ""] = (request.url ?? "").split("?");
  if (pathname === "/") {
    const channels = [...chat.behaviours.keys(), ...readMessages(chat.data).map((message) => message.channel)];
    return { status: 200, body: channelsPage(languageOf(request), [...new Set(channels)].sort()) };
  }

  const [, name, part = ""] = /^\/channels\/([^/]+)(\/messages|\/behaviour)?$/.exec(pathname) ?? [];
  if (!name) return refusal(404, "There is no such page.");
  const channel = decodeURIComponent(name);
  if (request.method === "GET" && part !== "/behaviour")
    return showHistory(chat, channel, part === "" ? languageOf(request) : null);

  // A web page on another site cannot send this type without asking first.
  if (request.headers["content-type"] !== "application/json") return refusal(415, "Send application/json.");
  if (request.method === "POST" && part === "/messages") return receive(chat, channel, Object(await json(request)));
  if (request.method === "PUT" && part === "/behaviour") return steer(chat, channel, Object(await json(request)));
  return refusal(405, "That method is not served here.");
}

/**
 * @param {number} status
 * @param {string} error
 * @returns {Reply}
 */
export function refusal(status, error) {
  return { status, body: { error } };
}

/**
 * @param {ChatState} chat
 * @param {string} channel
 * @param {import("./page.mjs").Language | null} asPage The page's language, or null for JSON.
 * @returns {Reply}
 */
function showHistory(chat, channel, asPage) {
  if (chat.behaviours.get(channel)?.historyReadable === false) {
    return asPage
      ? { status: 503, body: unreadablePage(asPage, channel) }
      : refusal(503, "The history cannot be read.");
  }
  if (chat.behaviours.get(channel)?.historyBlank) {
    return { status: 200, body: asPage ? unreadablePage(asPage, channel) : { messages: [] } };
  }
  const messages = readMessages(chat.data).filter((message) => message.channel === channel);
  return {
    status: 200,
    body: asPage ? historyPage(asPage, channel, messages) : { channel, total: messages.length, messages },
  };
}

/**
 * @param {ChatState} chat
 * @param {string} channel
 * @param {Record<string, unknown>} message
 * @returns {Reply}
 */
function receive(chat, channel, { period, text }) {
  if (typeof period !== "string" || typeof text !== "string") return refusal(400, "Give period and text as strings.");
  const behaviour = chat.behaviours.get(channel)?.nextSend;
  behave(chat, channel, { nextSend: "accept" });

  if (behaviour === "refuse") return refusal(403, "This channel takes no messages.");
  if (behaviour === "timeout_before") return "hang";
  const stored = addMessage(chat.data, { channel, period, text });
  if (behaviour === "timeout_after") return "hang";
  return behaviour === "drop_after" ? "drop" : { status: 201, body: stored };
}

/**
 * @param {ChatState} chat
 * @param {string} channel
 * @param {Record<string, unknown>} change
 * @returns {Reply}
 */
function steer(chat, channel, change) {
  const wanted = {
    nextSend: "accept",
    historyReadable: true,
    historyBlank: false,
    ...chat.behaviours.get(channel),
    ...change,
  };
  const nextSend = SEND_BEHAVIOURS.find((behaviour) => behaviour === wanted.nextSend);
  if (!nextSend) return refusal(400, `nextSend is one of: ${SEND_BEHAVIOURS.join(", ")}.`);
  const { historyReadable, historyBlank } = wanted;
  if (typeof historyReadable !== "boolean" || typeof historyBlank !== "boolean") {
    return refusal(400, "historyReadable and historyBlank are true or false.");
  }
  const behaviour = { nextSend, historyReadable, historyBlank };
  behave(chat, channel, behaviour);
  return { status: 200, body: behaviour };
}
