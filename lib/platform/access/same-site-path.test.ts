import { expect, test } from "vitest";
import { sameSitePath } from "./same-site-path";

test.each(["/jobs/100%25", "/decision?job=a%2Fb&period=.."])("keeps %s", (path) => {
  expect(sameSitePath(path)).toBe(path);
});

test.each([
  undefined,
  "https://other.example/x",
  "//other.example/x",
  "/\\other.example/x",
  "/\t/other.example/x",
  "/.//other.example/x",
  "javascript:alert(1)",
  "//",
])("sends %j to Triage", (next) => {
  expect(sameSitePath(next)).toBe("/");
});
