import { createPrivateKey, sign, type KeyObject } from "node:crypto";
import { SourceFault } from "@/lib/core/sources/connector";
import { say } from "./say";
import type { GithubSettings } from "./settings";

function keyIn(pem: string): KeyObject {
  try {
    const key = createPrivateKey(pem);
    if (key.asymmetricKeyType === "rsa") return key;
  } catch {
    // OpenSSL's own message would not help anyone.
  }
  throw new SourceFault(say("notPrivateKey"));
}

const encoded = (part: object): string => Buffer.from(JSON.stringify(part)).toString("base64url");

/** What a GitHub App signs in with. Its times leave a minute on each side for a clock that is off. */
export function appJwt({ appId = "", privateKey = "" }: GithubSettings): string {
  const now = Math.floor(Date.now() / 1000);
  const claims = { iat: now - 60, exp: now + 540, iss: /^\d+$/.test(appId) ? Number(appId) : appId };
  const signed = `${encoded({ alg: "RS256", typ: "JWT" })}.${encoded(claims)}`;
  return `${signed}.${sign("sha256", Buffer.from(signed), keyIn(privateKey)).toString("base64url")}`;
}
