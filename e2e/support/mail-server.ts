import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { type ParsedMail, simpleParser } from "mailparser";
import { SMTPServer, type SMTPServerOptions } from "smtp-server";

/** Self-signed, so it is trusted only by a server that is given it. */
export function makeCertificate(name = "IP:127.0.0.1") {
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=${randomUUID()} -addext subjectAltName=${name}`;
  const pem = execFileSync("openssl", command.split(" "), { encoding: "utf8", stdio: "pipe" });
  const certificateAt = pem.indexOf("-----BEGIN CERTIFICATE");
  return { key: pem.slice(0, certificateAt), cert: pem.slice(certificateAt) };
}

export const CERTIFICATE = makeCertificate();

export type MailServer = Awaited<ReturnType<typeof startMailServer>>;

/** A real SMTP server on a local port, which keeps what it takes. */
export async function startMailServer(options: SMTPServerOptions = {}) {
  const mails: (ParsedMail & { recipients: string[]; secure: boolean })[] = [];
  const server = new SMTPServer({
    authOptional: true,
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    ...CERTIFICATE,
    onData(stream, { envelope, secure }, done) {
      simpleParser(stream).then((mail) => {
        mails.push({ ...mail, recipients: envelope.rcptTo.map(({ address }) => address), secure });
        done();
      }, done);
    },
    ...options,
  });
  // A client that distrusts the certificate hangs up, which is an error here and what some tests are after.
  server.on("error", () => undefined);
  const listener = server.listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  return {
    mails,
    /** Of an e-mail channel that sends here. */
    settings: { host: "127.0.0.1", port, security: "none", from: "resumegate@example.com", to: ["ops@example.com"] },
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}
