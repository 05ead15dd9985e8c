/**
 * The language for the page of an example's stand-in service: the one that is chosen on the dashboard, whose cookies
 * come along because they ignore ports, or else the browser's.
 * @param {import("node:http").IncomingMessage} request
 * @returns {"en" | "ja"}
 */
export function languageOf({ headers }) {
  const chosen = /\bresumegate-locale=(\w+)/.exec(headers.cookie ?? "")?.[1] ?? headers["accept-language"];
  return chosen?.startsWith("ja") ? "ja" : "en";
}
