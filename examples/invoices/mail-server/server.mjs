import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";
import { languageOf } from "../../language.mjs";
import { keepMail, readMails } from "./mailbox.mjs";
import { mailPage } from "./page.mjs";

/**
 * @typedef {object} Options
 * @property {number} [smtpPort] Default: any that is free.
 * @property {number} [pagePort] The same.
 * @property {number} [dropAfter] It keeps the mail with this number, and hangs up before it has said so.
 * @property {number} [dropBefore] It loses the mail with this number, and hangs up in the same way.
 */

/** @typedef {{smtpPort: number, pageUrl: string, stop: () => Promise<void>}} MailServer */

/**
 * Starts an SMTP server that keeps each mail and passes none on, and a page that shows them. Both are on the loopback address.
 * @param {string} data The folder for the mail.
 * @param {Options} options
 * @returns {Promise<MailServer>}
 */
export async function startMailServer(data, { smtpPort = 0, pagePort = 0, dropAfter, dropBefore }) {
  let received = 0;
  const smtp = new SMTPServer({
    disabledCommands: ["AUTH", "STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 100,
    onData(stream, session, answer) {
      text(stream)
        .then((message) => {
          const number = ++received;
          if (number !== dropBefore)
            for (const { address } of session.envelope.rcptTo) keepMail(data, address, message);
          if (number !== dropBefore && number !== dropAfter) return answer();
          for (const connection of smtp.connections) if (connection.id === session.id) connection.close();
        })
        .catch(answer);
    },
  });
  // A sender that is killed resets its connection, which must not end this server.
  smtp.on("error", () => undefined);

  const page = createServer((request, response) => {
    const search = new URLSearchParams(request.url?.split("?")[1]).get("to")?.trim() ?? "";
    response.writeHead(200, {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'",
      "cache-control": "no-store",
    });
    response.end(mailPage(readMails(data), search, languageOf(request)));
  });

  return {
    smtpPort: await listen(smtp.server, smtpPort),
    pageUrl: `http://127.0.0.1:${await listen(page, pagePort)}/`,
    async stop() {
      await new Promise((resolve) => page.close(resolve).closeAllConnections());
      await new Promise((resolve) => smtp.close(() => resolve(undefined)));
    },
  };
}

/**
 * @param {import("node:net").Server} server
 * @param {number} port
 * @returns {Promise<number>}
 */
async function listen(server, port) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  return /** @type {import("node:net").AddressInfo} */ (server.address()).port;
}
