import { expect, test } from "vitest";
import { readAccessSettings } from "./settings";

test.each([
  [{ RESUMEGATE_TRUSTED_PROXIES: "proxy.example" }, 'RESUMEGATE_TRUSTED_PROXIES: "proxy.example" is not an address'],
  [{ RESUMEGATE_TRUSTED_PROXIES: "10.0.0.0/33" }, '"10.0.0.0/33" is not an address'],
  [{ RESUMEGATE_OIDC_ISSUER: "https://id.example", RESUMEGATE_OIDC_CLIENT_ID: "a" }, "RESUMEGATE_OIDC_CLIENT_SECRET"],
  [{ RESUMEGATE_OIDC_ISSUER: "http://localhost.example" }, "Use https"],
])("%j is refused", (variables, cause) => {
  expect(() => readAccessSettings(variables)).toThrow(cause);
});

test("empty variables leave single sign-on off", () => {
  expect(readAccessSettings({ RESUMEGATE_OIDC_ISSUER: "", RESUMEGATE_OIDC_CLIENT_ID: "" }).provider).toBeNull();
});
