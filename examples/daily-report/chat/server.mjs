import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { chatAddressFile } from "../places.mjs";
import { behave, refusal, route } from "./routes.mjs";

/**
 * @typedef {object} Chat
 * @property {string} url
 * @property {(channel: string, change: import("./routes.mjs").Behaviour) => void} behave
 * @property {() => Promise<void>} stop
 */

/**
 * Starts the chat on the loopback address, on the port that it last had if that is free, so that old links still work.
 * @param {string} data
 * @returns {Promise<Chat>}
 */
export async function startChat(data) {
  const chat = { data, behaviours: new Map() };
  const server = createServer(async (request, response) => {
    const reply = await route(chat, request).catch((error) =>
      error instanceof SyntaxError || error instanceof URIError
        ? refusal(400, error.message)
        : refusal(500, `${error}`),
    );
    send(reply, response);
  });

  const addressFile = chatAddressFile(data);
  const lastPort = existsSync(addressFile) ? /:(\d+)$/m.exec(readFileSync(addressFile, "utf8"))?.[1] : undefined;
  const url = await listen(server, Number(lastPort ?? 0)).catch(() => listen(server, 0));
  mkdirSync(path.dirname(addressFile), { recursive: true });
  writeFileSync(addressFile, `${url}\n`);

  return {
    url,
    behave: (channel, change) => behave(chat, channel, change),
    stop: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
}

/**
 * @param {import("node:http").Server} server
 * @param {number} port
 * @returns {Promise<string>}
 */
async function listen(server, port) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
}

/**
 * @param {import("./routes.mjs").Reply} reply
 * @param {import("node:http").ServerResponse} response
 * @returns {void}
 */
function send(reply, response) {
  if (reply === "hang") return;
  if (reply === "drop") return void response.destroy();
  const isPage = typeof reply.body === "string";
  response.writeHead(reply.status, {
    "content-type": isPage ? "text/html; charset=utf-8" : "application/json",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
    "cache-control": "no-store",
  });
  response.end(isPage ? reply.body : JSON.stringify(reply.body));
}
