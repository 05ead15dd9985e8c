import { expect, test } from "vitest";
import { clientAddress } from "./client-address";
import { readAccessSettings } from "./settings";

test.each([
  ["", "192.0.2.1", "203.0.113.9", "192.0.2.1"],
  ["10.0.0.0/8", "192.0.2.1", "203.0.113.9", "192.0.2.1"],
  ["10.0.0.0/8", "10.0.0.1", "198.51.100.1, 203.0.113.9, 10.2.2.2", "203.0.113.9"],
  ["10.0.0.1", "::ffff:10.0.0.1", "203.0.113.9:51000", "203.0.113.9"],
  ["10.0.0.1", "10.0.0.1", "203.0.113.9, unknown", "10.0.0.1"],
  ["10.0.0.1", "10.0.0.1", "", "10.0.0.1"],
  ["10.0.0.1, ::1", "::1", "[2001:DB8:0:1:a:b:c:d]:443", "2001:db8:0:1::/64"],
  ["", "2001:db8::1:0:0:0:7", "", "2001:db8:0:1::/64"],
  ["", "", "203.0.113.9", ""],
])("trusting %j, %j with X-Forwarded-For %j is %j", (trusted, peer, forwardedFor, expected) => {
  const { trustedProxies } = readAccessSettings({ RESUMEGATE_TRUSTED_PROXIES: trusted });
  expect(clientAddress(peer, forwardedFor, trustedProxies)).toBe(expected);
});
