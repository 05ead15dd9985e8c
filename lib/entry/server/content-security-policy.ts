import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";

const HEADER = "content-security-policy";

/** Only scripts with this answer's nonce run, and those that they load. Nothing is fetched from or sent to another site. */
export function setPolicy(request: IncomingMessage, response: ServerResponse, development: boolean): void {
  const policy = [
    "default-src 'self'",
    // Development's bundles and React's stack traces are made with eval.
    `script-src 'nonce-${randomBytes(16).toString("base64")}' 'strict-dynamic'${development ? " 'unsafe-eval'" : ""}`,
    // Dialogs and popovers are placed by inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join("; ");
  // Next reads the nonce from the request, and puts it on its scripts.
  request.headers[HEADER] = policy;
  response.setHeader(HEADER, policy);
}
