import { readFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { chatAddressFile } from "../places.mjs";

/**
 * A job posts to the channel of its own name.
 * @param {string} data
 * @param {string} job
 * @returns {string}
 */
export function channelUrl(data, job) {
  return `${readFileSync(chatAddressFile(data), "utf8").trim()}/channels/${encodeURIComponent(job)}`;
}

/**
 * A period's messages. It throws unless the reply is plainly this channel's whole history.
 * @param {string} data
 * @param {string} job
 * @param {string} period
 * @returns {Promise<import("./history.mjs").Message[]>}
 */
export async function messagesFor(data, job, period) {
  const { status, body } = await callChat(`${channelUrl(data, job)}/messages`, 20);
  if (status !== 200) throw new Error(`The chat's history answered ${status}.`);
  /** @type {{channel?: string, total?: number, messages: import("./history.mjs").Message[]}} */
  const { channel, total, messages } = JSON.parse(body);
  if (channel !== job || total !== messages.length) throw new Error("The chat's history came back blank or cut short.");
  return messages.filter((message) => message.period === period);
}

/**
 * One request, never retried: a POST if there is a message, else a GET.
 * @param {string} url
 * @param {number} timeoutSeconds How long to wait for the answer once the request has left.
 * @param {object} [message]
 * @param {string} [method]
 * @returns {Promise<{status: number, body: string}>}
 */
export function callChat(url, timeoutSeconds, message, method = message ? "POST" : "GET") {
  return new Promise((resolve, reject) => {
    const options = { method, headers: { "content-type": "application/json" }, agent: false };
    const call = request(url, options, (response) => {
      text(response).then((body) => resolve({ status: response.statusCode ?? 0, body }), reject);
    });
    call.on("finish", () => call.setTimeout(timeoutSeconds * 1000));
    call.on("timeout", () => call.destroy(new Error(`The example chat did not answer within ${timeoutSeconds} s.`)));
    call.on("error", reject);
    call.end(message && JSON.stringify(message));
  });
}
