import { existsSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { expect, test } from "vitest";
import { createTranslator } from "next-intl";
import { MESSAGES } from "@/lib/i18n/messages";
import { pagesIn, readPage, ROOT, tablesIn, withTables } from "@/scripts/manual/pages";
import { manualTables } from "@/scripts/manual/tables";
import { labelsOf } from "../support/follow-page";

const READMES = ["README.md", "README.ja.md"];
const MANUAL = pagesIn("docs");
const EXAMPLES = ["daily-report", "invoices", "warehouse"].map((name) => `examples/${name}/README.md`);

const prose = (page: string) => readPage(page).replace(/^ *```[^]*?^ *```/gm, "");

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

test.each(READMES)("%s links every page of the manual, in one language or the other", (readme) => {
  const inEnglish = (page: string) => page.replace(".ja.md", ".md");
  const linked = linksOf(readme).map(({ file }) => inEnglish(file));
  expect(MANUAL.filter((page) => !linked.includes(inEnglish(page)))).toEqual([]);
});

test("each generated table is on one page, and is as `npx tsx scripts/manual/main.ts` writes it", () => {
  const tables = manualTables();
  const texts = MANUAL.map(readPage);
  expect(texts.flatMap(tablesIn).sort()).toEqual(Object.keys(tables).sort());
  for (const text of texts) expect(text).toBe(withTables(text, tables));
});

const textsOf = (messages: object): string[] =>
  Object.values(messages).flatMap((value) => (typeof value === "string" ? value : textsOf(value)));

/** Whether some message reads so, with the label's own number for each of its values. */
function isOnScreen(label: string, locale: "en" | "ja"): boolean {
  const count = Number(/\d+/.exec(label)?.[0]);
  return textsOf(MESSAGES[locale]).some((text) => {
    if (!count || !text.includes("{count")) return text.replace(/…$/, "") === label;
    const t = createTranslator({ locale, messages: { text }, onError: () => undefined });
    return t("text", { count } as never) === label;
  });
}

test.each(MANUAL.filter((page) => /how-to|concepts/.test(page)))("the labels in %s are on the screens", (page) => {
  expect(labelsOf(page).filter((label) => !isOnScreen(label, page.endsWith(".ja.md") ? "ja" : "en"))).toEqual([]);
});
