import { expect, test } from "vitest";
import { splitLinks } from "./linked-text";

test.each([
  ["https://chat.example/履歴?q=1", ["https://chat.example/履歴?q=1"]],
  ["See http://chat.example/history.", ["http://chat.example/history"]],
  ["(at https://a.example/x?y=1&z=2), or https://b.example", ["https://a.example/x?y=1&z=2", "https://b.example"]],
  ["履歴はhttps://chat.example/hで確認", ["https://chat.example/h"]],
  ["javascript:alert(1)", []],
  ["file:///etc/hosts and //chat.example", []],
  ["http://", []],
])("the links in %s", (text, links) => {
  const pieces = splitLinks(text);
  expect(pieces.filter((piece) => piece.isLink).map((piece) => piece.text)).toEqual(links);
  expect(pieces.map((piece) => piece.text).join("")).toBe(text);
});
