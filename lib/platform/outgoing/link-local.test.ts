import { expect, test } from "vitest";
import { isLinkLocal } from "./link-local";

// Only the judgement is tested: nothing is ever sent to these.
test.each([
  ["http://169.254.1.2/", true],
  ["http://0xa9fe0102/", true],
  ["http://[fe80::1]/", true],
  ["http://[::ffff:169.254.1.2]/", true],
  ["http://127.0.0.1/", false],
  ["http://[::1]/", false],
  ["https://jobs.example.com/", false],
])("%s is link-local: %s", (url, expected) => {
  expect(isLinkLocal(new URL(url).hostname)).toBe(expected);
});
