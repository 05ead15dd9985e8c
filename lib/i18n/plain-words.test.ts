import { expect, test } from "vitest";
import { LOCALES } from "./locales";
import { MESSAGES } from "./messages";

/** Each retired word, and what to say instead. */
const RETIRED = {
  en: [
    [/\bslots?\b/i, "scheduled time"],
    [/(?<!\b(in( \w+)?|same|date|sort) )\border(s|ed)?\b(?! (of|in which)\b)/i, "resume request"],
    [/(?<!\b(takes?|took|no|side) )\beffects?\b/i, "external operation"],
    [/\bmend(s|ed|ing)?\b/i, "fix"],
    [/\bcaps?\b/i, "limit"],
    [/\bleases?\b/i, "blocks a second start"],
    [/\bprobes?\b/i, "host inspection"],
    [/\b(alert|its) sender\b/i, "alert delivery"],
    [/\b(is|are|be|being|was) told\b(?! apart)|\btells? of\b/i, "notified"],
    [/\bheard (from|of)\b|\bbegan to call\b/i, "reported, or the alert fired"],
    [/\bat fault\b/i, "not working"],
    [/\blapse[sd]?\b/i, "expired"],
  ],
  ja: [
    [/指示/, "再開リクエスト"],
    [/スロット/, "予定時刻"],
    [/(?<!リ)リース/, "二重起動を防ぐ"],
    [/プローブ/, "ホスト調査"],
    [/エフェクト/, "外部操作"],
    [/キャップ/, "上限"],
    [/見送/, "スキップ"],
    [/リーダー/, "責任者"],
    [/(引き継ぎ|シフト報告|変更)[をの]承認|自己承認/, "サインオフ、反映"],
  ],
};

/** Placeholders, code, flags, routes and variables keep the API's names. */
const NAMES = /\{\w+[,}]|<code>.*?<\/code>|`[^`]*`|(?<!\w)(--|[/?])[\w/-]+|\b\w+[_.]\w[\w.]*|resumegate \w+/g;

function hitsIn(locale, text) {
  const prose = text.replace(NAMES, "…");
  return RETIRED[locale].flatMap(([word, instead]) => {
    const hit = word.exec(prose);
    return hit ? [`"${hit[0]}": say "${instead}"`] : [];
  });
}

function hitsUnder(locale, messages, prefix = "") {
  return Object.entries(messages).flatMap(([key, value]) =>
    typeof value === "string"
      ? hitsIn(locale, value).map((hit) => `${prefix}${key} has ${hit}`)
      : hitsUnder(locale, value, `${prefix}${key}.`),
  );
}

test.each(LOCALES)("no %s message uses a retired word", (locale) => {
  // The example jobs work on a shop's orders.
  expect(hitsUnder(locale, { ...MESSAGES[locale], examples: {} })).toEqual([]);
});

test.each([
  ["en", "The host has taken the order.", 1],
  ["en", "Ordered by {name}", 1],
  ["en", "It started two hours off its slot, so nobody is told.", 2],
  ["en", "{count, plural, one {# effect} other {# effects}}", 1],
  ["ja", "再開を指示しました。", 1],
  ["en", "A plan runs them in order, and the change takes effect now.", 0],
  ["en", "Add <code>?order={id}</code> or --slot to {order}, or set RESUMEGATE_SLOT.", 0],
  ["ja", "次のリリースで使えます。", 0],
])("in %s, “%s” has %i retired words", (locale, text, count) => {
  expect(hitsIn(locale, text)).toHaveLength(count);
});
