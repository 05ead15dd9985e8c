import { existsSync, readFileSync, readdirSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "../..");
const pagesIn = (folder: string) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name));

const READMES = ["README.md", "README.ja.md"];
const MANUAL = pagesIn("docs");
const EXAMPLES = ["examples/daily-report", "examples/invoices", "examples/warehouse"].flatMap(pagesIn);

const prose = (page: string) => readFileSync(join(ROOT, page), "utf8").replace(/^ *```[^]*?^ *```/gm, "");

/** As GitHub names a heading. */
const anchorsOf = (page: string) =>
  [...prose(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading!
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

const linksOf = (page: string) =>
  [...prose(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([written, path, anchor]) => ({
    written,
    file: path ? normalize(join(dirname(page), path)) : page,
    anchor,
  }));

test.each([...READMES, "CHANGELOG.md", "CONTRIBUTING.md", ...MANUAL, ...EXAMPLES])(
  "each link in %s leads somewhere",
  (page) => {
    const broken = linksOf(page).filter(
      ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
    );
    expect(broken.map(({ written }) => written)).toEqual([]);
  },
);

test.each(READMES)("%s links every page of the manual", (readme) => {
  const linked = linksOf(readme).map(({ file }) => file);
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});
