import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { DICTIONARY, pack, unpack } from "./packing";

test("what was packed once can still be read", () => {
  expect(unpack(Buffer.from("i442NLe0sDCzMLUwtDC01IGnbKxWYpqPYiq81ni6rufJrjZQegIA", "base64"))).toBe(
    '[[1798868581819,"ping",{"status":"succeeded","lastStage":"run","exitCode":0,"reason":"完了"}]]',
  );
  // Nothing in a packed run shows that it is read with other bytes. It would just say something else.
  expect(createHash("sha256").update(DICTIONARY).digest("hex").slice(0, 16)).toBe("5f329dd0c061cf78");
});

test("a text far longer than the buffers comes back whole", () => {
  const text = JSON.stringify(Array.from({ length: 50_000 }, (_, at) => `行 ${at * 7919}`));
  expect(unpack(pack(text))).toBe(text);
});
