import { request } from "node:http";
import { text } from "node:stream/consumers";

/**
 * One request, never retried: a POST if there is a message, else a GET.
 * @param {string} url
 * @param {number} timeoutSeconds How long to wait for the answer once the request has left.
 * @param {object} [message]
 * @returns {Promise<{status: number, body: string}>}
 */
export function callChat(url, timeoutSeconds, message) {
  return new Promise((resolve, reject) => {
    const options = { method: message ? "POST" : "GET", headers: { "content-type": "application/json" }, agent: false };
    const call = request(url, options, (response) => {
      text(response).then((body) => resolve({ status: response.statusCode ?? 0, body }), reject);
    });
    call.on("finish", () => call.setTimeout(timeoutSeconds * 1000));
    call.on("timeout", () => call.destroy(new Error(`the chat did not answer within ${timeoutSeconds} s.`)));
    call.on("error", reject);
    call.end(message && JSON.stringify(message));
  });
}
