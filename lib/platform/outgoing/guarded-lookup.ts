import { lookup } from "node:dns";
import type { LookupFunction } from "node:net";
import { isLinkLocal } from "./link-local";

export const LINK_LOCAL = "The address is link-local";

/** Checks the very addresses that the socket will use, so that a name cannot resolve one way for us and another for it. */
export const guardedLookup: LookupFunction = (host, options, done) =>
  lookup(host, options, (error, found, family) => {
    const addresses = typeof found === "string" ? [found] : (found ?? []).map(({ address }) => address);
    done(error ?? (addresses.some(isLinkLocal) ? new Error(LINK_LOCAL) : null), found, family);
  });
