import type { IncomingHttpHeaders } from "node:http";
import crawlers from "crawler-user-agents";
import { memoize } from "@/lib/base/collections";

// A ping address is a link, and whatever meets a link fetches it: a chat for its preview, a mail scanner, a browser.

const LONGEST_AGENT = 500;
/** The list's names for programs that someone has pointed at the address on purpose. */
const CLIENT_TAGS = ["http-library", "monitoring"];

function listedAgents(areClients: boolean): RegExp {
  // The package's own types leave its tags out.
  const listed = (crawlers as { pattern: string; tags?: string[] }[]).filter(
    ({ tags = [] }) => tags.some((tag) => CLIENT_TAGS.includes(tag)) === areClients,
  );
  return new RegExp(listed.map(({ pattern }) => pattern).join("|"));
}

const [LISTED_CLIENT, LISTED_CRAWLER] = [listedAgents(true), listedAgents(false)];
/** Jobs' clients that call themselves Mozilla, ask for HTML, or are on the list as something else. */
const CLIENT =
  /PowerShell\/|Google-(Apps-Script|Cloud-Scheduler)|Indy Library|\bn8n\b|^(Java|Lynx|w3m|E?Links|Zapier|Make|Integromat|WordPress)\b/;
const LINK_READER = /preview|unfurl|link-?check|ms-?office|Microsoft (Office|Outlook)|Barracuda|Proofpoint|Mimecast/i;
/** A job may well be called "backup-bot". A crawler also poses as a browser, or says where it is described. */
const CRAWLER = /^(?=.*(bot\b|crawl|spider))(Mozilla\/|.*https?:\/\/)/i;
const BROWSER = /^Mozilla\/.*(AppleWebKit|Gecko|Trident|MSIE)/;
/** Java's own default starts with HTML too, whatever name a program gives itself. */
const WANTS_PAGE = /^(text\/html(?!, image\/gif)|image\/)/;

const kindOfAgent = memoize(1000, (agent: string) => {
  if (CLIENT.test(agent)) return "client";
  if (LINK_READER.test(agent) || LISTED_CRAWLER.test(agent)) return "crawler";
  // Go's default name is also that of Mattermost's previews, which ask for a page.
  if (LISTED_CLIENT.test(agent) && !agent.startsWith("Go-http-client")) return "client";
  if (CRAWLER.test(agent)) return "crawler";
  return BROWSER.test(agent) ? "browser" : "other";
});

/** Whether the request only looks at the address. None of these sends a POST or a PUT, so those always count. */
export function isLinkVisit(method: string | undefined, headers: IncomingHttpHeaders): boolean {
  if (method !== "GET" && method !== "HEAD") return false;
  const purposes = ["sec-purpose", "purpose", "x-purpose", "x-moz"].map((name) => headers[name]).join();
  // A browser says `empty` for a script's own call, and anything else for a page or a part of one.
  const destination = headers["sec-fetch-dest"];
  if (/prefetch|prerender|preview/i.test(purposes) || (destination ?? "empty") !== "empty") return true;

  const kind = kindOfAgent((headers["user-agent"] ?? "").slice(0, LONGEST_AGENT));
  if (kind === "browser") return destination === undefined && headers.origin === undefined;
  return kind === "crawler" || (kind === "other" && WANTS_PAGE.test(headers.accept ?? ""));
}
