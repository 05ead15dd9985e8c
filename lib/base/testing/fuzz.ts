import fc from "fast-check";
import { isProblem } from "@/lib/base/errors";

/** The same inputs every time, unless FUZZ_SEED is set. FUZZ_RUNS sets how many. */
export function fuzz<Input>(inputs: fc.Arbitrary<Input>, holds: (input: Input) => void, runs = 1000): void {
  const { FUZZ_SEED = 1, FUZZ_RUNS = runs } = process.env;
  fc.assert(
    fc.property(inputs, (input) => void holds(input)),
    { seed: Number(FUZZ_SEED), numRuns: Number(FUZZ_RUNS) },
  );
}

const AWKWARD = [
  ..."\0\t\r\n \"'\\%#*-/,:{}[]\u2028\u3000\uFEFF\uD800９日",
  "😀",
  "-1",
  "9".repeat(30),
  "__proto__",
  "constructor",
];

/** Good samples with a few cuts and insertions: random text alone would never get past a parser's first check. */
export function damaged(samples: string[], words: string[] = []): fc.Arbitrary<string> {
  const insert = fc.oneof(fc.constantFrom("", ...words), fc.constantFrom(...AWKWARD), fc.nat(99).map(String));
  const edit = fc.tuple(fc.noBias(fc.nat(100_000)), fc.constantFrom(0, 0, 1, 1, 2, 8), insert);
  return fc.tuple(fc.constantFrom(...samples), fc.array(edit, { maxLength: 4 })).map(([sample, edits]) =>
    edits.reduce((text, [place, cut, added]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + cut);
    }, sample),
  );
}

/** The value with one of its parts, at any depth, swapped for any JSON. */
export function withWrongPart(value: unknown): fc.Arbitrary<unknown> {
  const anything = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(...AWKWARD, null, -1, 1e308, [null], { toString: null }),
  );
  if (typeof value !== "object" || value === null) return anything;
  const swaps = Object.entries(value).map(([key, part]) =>
    withWrongPart(part).map((wrong) => Object.assign(structuredClone(value), { [key]: wrong })),
  );
  return fc.oneof(anything, ...swaps);
}

/** Null where the input is refused as bad. Any other error is a fault, and fails the test. */
export function unlessRefused<Result>(read: () => Result): Result | null {
  try {
    return read();
  } catch (error) {
    if (isProblem(error, "bad_input")) return null;
    throw error;
  }
}
