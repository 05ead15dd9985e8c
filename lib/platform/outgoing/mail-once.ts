import { once } from "node:events";
import { connect } from "node:net";
import type { SendMailOptions } from "nodemailer";
import { because, type Cause } from "@/lib/base/cause";
import type { Phrase, Statement } from "@/lib/base/statement";
import { channelError } from "@/lib/i18n/en/channel-errors";
import type { MailSecurity } from "@/lib/protocol/channels";
import { LINK_LOCAL, guardedLookup, isLinkLocal } from "./link-local";

export interface MailServer {
  host: string;
  port: number;
  security: MailSecurity;
  user?: string;
  password?: string;
}

export type MailDelivery =
  /** `rejected` counts the recipients that the server turned down while it took others. */
  | { outcome: "accepted"; rejected: number }
  /** `status` is the server's, where it gave one. */
  | ({ outcome: "not_accepted"; status?: number } & Cause);

const MEANINGS: Record<string, Statement> = {
  EAUTH: channelError("mailSignIn"),
  EENVELOPE: channelError("mailEnvelope"),
  EMESSAGE: channelError("mailMessage"),
  ETLS: channelError("mailStartTls"),
};

/** Exchange Online says so with 5.7.30, or with one kind of 5.7.139. A new password would not help. */
const NO_PASSWORDS = channelError("mailNoPasswords");

/** Never the error's own message, which quotes the server and names addresses. */
function causeOf({ code, responseCode, message }: Error & { code?: string; responseCode?: number }): Phrase {
  if (message === LINK_LOCAL.text) return LINK_LOCAL;
  if (/certificate/i.test(message) && !responseCode) return channelError("mailCertificate");
  if (/\b5\.7\.(30\b|139 .* is disabled)/.test(message) && responseCode)
    return channelError("codeAndMeaning", { code: `SMTP ${responseCode}`, meaning: NO_PASSWORDS });
  if (/wrong version number/i.test(message)) return channelError("mailNoTls");
  const given = responseCode ? `SMTP ${responseCode}` : (code ?? channelError("mailFailed"));
  const meaning = code && MEANINGS[code];
  return meaning ? channelError("codeAndMeaning", { code: given, meaning }) : given;
}

/** One message on a new connection. The socket is ours, so that the guard and the time cap cover all of it. */
export async function mailOnce(
  { host, port, security, user, password }: MailServer,
  mail: SendMailOptions,
  timeoutSeconds: number,
): Promise<MailDelivery> {
  if (isLinkLocal(host)) return { outcome: "not_accepted", ...because(LINK_LOCAL) };
  const { createTransport } = await import("nodemailer");
  const socket = connect({ host, port, lookup: guardedLookup });

  async function converse(): Promise<MailDelivery> {
    await once(socket, "connect");
    const { rejected } = await createTransport({
      host,
      port,
      getSocket: (_options, give) => give(null, { connection: socket }),
      secure: security === "tls",
      requireTLS: security === "starttls",
      ignoreTLS: security === "none",
      auth: user ? { user, pass: password } : undefined,
      disableFileAccess: true,
      disableUrlAccess: true,
    }).sendMail(mail);
    return { outcome: "accepted", rejected: rejected.length };
  }

  let timer: NodeJS.Timeout | undefined;
  return new Promise<MailDelivery>((resolve) => {
    const fail = (error: Error & { responseCode?: number }): void =>
      resolve({ outcome: "not_accepted", ...because(causeOf(error)), status: error.responseCode });
    const late: MailDelivery = {
      outcome: "not_accepted",
      ...because(channelError("noAnswer", { seconds: timeoutSeconds })),
    };
    timer = setTimeout(resolve, timeoutSeconds * 1000, late);
    socket.on("error", fail);
    converse().then(resolve, fail);
  }).finally(() => {
    clearTimeout(timer);
    socket.destroy();
  });
}
