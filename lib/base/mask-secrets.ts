import { createHash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import { memoize } from "./collections";
import { cutTo } from "./fields";
import { maskCommandLines } from "./mask-command-lines";
import { maskVendorKeys } from "./mask-vendor-keys";

export const MASK = "[masked]";

// Secretlint's rules know vendors' keys. These are for what it leaves out: a password that only its place gives away, a
// key that was cut short, and the keys that it has no rule for.
//
// Each pattern's first group is kept and the rest of its match is masked. To stay linear on a huge log, a pattern
// starts at a fixed word or at the start of a run of characters, and repeats no group without a bound.
function pattern(flags: string, ...parts: string[]): RegExp {
  return new RegExp(parts.join(""), `g${flags}`);
}

const { raw } = String;
const anyOf = (...choices: string[]): string => `(?:${choices.join("|")})`;

const KEY_FENCE = raw`[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----`;
const PRIVATE_KEY = pattern(
  "",
  raw`()-----BEGIN ${KEY_FENCE}(?=\\[rn]|[\r\n]| ?[A-Za-z0-9+/]{20})`,
  raw`[^]*?(?:-----END ${KEY_FENCE}|$)`,
);

const WEBHOOK_URL = pattern(
  "i",
  raw`(hooks\.slack\.com/(?:services|workflows|triggers)/`,
  raw`|discord(?:app)?\.com/api/(?:v\d\d?/)?webhooks/|api\.telegram\.org/bot`,
  raw`|webhook\.office\.com/webhookb2/|/api/push/(?=\w{10}))[\w/:@-]+`,
);

const PING_ADDRESS = pattern("i", raw`((?:/ping|hc-ping\.com)/)[\w-]{16}[\w-]*`);

const URL_PASSWORD = pattern("", raw`(://[^\s:/"'[]*:)(?!\d+[?#,;])[^\s/"']+(?=@)`);

const URL_TOKEN = pattern("i", raw`(https?://)[\w-]{20}[\w-]*(?=:?@)`);

// Go's MySQL driver and Oracle's write a password before an address that is no URL.
const DSN_PASSWORD = pattern(
  "",
  raw`((?<![\w-])\w{1,64}:(?=\S{1,200}@(?:tcp|unix)\()|oracle:\w{3,4}:\w{1,128}/)\S{1,200}(?=@)`,
);

const SIGNED_URL = pattern(
  "i",
  raw`([?&](?:sig|[\w-]{0,10}signature|(?:key|auth|code)(?==[\w%=-]{16}[\w%=-]*(?![\w%=./-])))=)[\w%+/=.-]+`,
);

const COOKIE = pattern("i", raw`(\bcookie["']?: ?["']?[\w.-]{1,100}=)[^\n"']+`);

const SQL_PASSWORD = pattern("i", raw`((?:identified(?: with \w{1,40})? by|password) (['"]))[^\n'"]+(?=\2)`);

const XML_VALUE = pattern("i", raw`(<[\w:]{0,40}(?:password|secret|token|apikey)>)[^<\n]+(?=</)`);

// Not a path to a key, nor a partition such as DATE_KEY=20261003.
const VARIABLE = pattern(
  "",
  raw`([A-Z0-9]_(?:KEY|PW|AUTH|CREDENTIALS)=(?!/|[\d-]{1,10}\b)(["']?))(?!\[masked])[^\s&;"']+`,
);

const JWT = pattern("", raw`()(?<![\w-])eyJ[\w-]{8}[\w-]*\.[\w-]+\.[\w-]*`);

const KEY_PREFIXES = anyOf(
  raw`rg_[\w-]{43}`,
  raw`(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])`, // AWS
  raw`AIza[\w-]{35}|ya29\.[\w-]{20}|GOCSPX-[\w-]{20}`, // Google
  raw`gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{30}|glpat-[\w-]{20}`,
  raw`xox[abeprs]-[\w-]{10}|xapp-\d-[\w-]{10}`, // Slack
  raw`sk-(?:ant-|proj-|svcacct-|or-)[\w-]{20}|sk-[A-Za-z0-9]{20}`, // Anthropic, OpenAI and the like
  raw`[sr]k_(?:live|test)_[A-Za-z0-9]{16}|whsec_[A-Za-z0-9]{20}`, // Stripe
  raw`SG\.[\w-]{22}\.[\w-]{20}`, // SendGrid
  raw`(?:npm|hf)_[A-Za-z0-9]{34}|pypi-AgE[\w-]{20}`,
);
const PROVIDER_KEY = pattern("", raw`()(?<![A-Za-z0-9])`, KEY_PREFIXES, raw`[\w-]*`);

// After "Bearer" or "token:", a short run of letters is prose: "Bearer token expired".
const NOT_A_WORD = raw`(?=[\w.~+/=-]{8})(?![A-Za-z][a-z]{0,18}[.]?(?![\w.~+/=-]))`;
const CREDENTIAL = raw`[\w.~+/=-]+`;
const BEARER = pattern("", raw`(\b(?:Bearer|bearer|BEARER)[ \t]+)`, NOT_A_WORD, CREDENTIAL);

const QUOTE = raw`\\?["']`;
const GAP = raw`[ \t\u3000]{0,20}`;
const AUTHORIZATION = pattern(
  "i",
  raw`(authorization(?:${QUOTE})?${GAP}[:=]${GAP}(?:${QUOTE})?(?:basic|bearer|token|bot) )`,
  CREDENTIAL,
);

const PASSWORD_NAME = anyOf(raw`(?<!/)pass(?:word|wd|phrase)`, "_pass", raw`pwd(?!=/)`, "パスワード", "暗証番号");
const TOKEN_NAME = anyOf(
  "token",
  "secret",
  "(?:api|access|account|private|secret)[_ -]?key",
  "トークン",
  "シークレット",
  "APIキー",
);
const ANY_NAME = anyOf(PASSWORD_NAME, TOKEN_NAME);
const QUOTED_VALUE = pattern(
  "im",
  raw`(${ANY_NAME}(?:${QUOTE})?${GAP}(?:=>|[:=：＝])${GAP}(${QUOTE}))(?!\2).+?(?=(?<!\\)\2|$)`,
);
const VALUE = raw`(?!${QUOTE}|\[masked]|(?:null|true|false)\b)[^\s&;"、。]+`;
const ASSIGNED_VALUE = pattern("i", raw`(${ANY_NAME}${GAP}[=＝](?![=>])${GAP})`, VALUE);
const OPTION_VALUE = pattern(
  "i",
  raw`(--[a-z-]{0,30}(?:pass(?:word|wd|phrase)?|token|secret|bearer|(?:api|access|secret)-key) (?!-))`,
  raw`(?:'[^'\n]+'|"[^"\n]+"|${VALUE})`,
);
const labelled = (colon: string): RegExp =>
  pattern(
    "i",
    raw`(${PASSWORD_NAME}(?:${QUOTE})?${GAP}${colon}${GAP}|${TOKEN_NAME}${GAP}${colon}${GAP}${NOT_A_WORD})`,
    VALUE,
  );

// A package's version, a sharper image, a systemd unit and a Git remote only look like addresses.
const NOT_A_DOMAIN = raw`(?!\d+\.\d|\dx\.|[a-z0-9.-]{1,250}\.(?:service|timer)(?![a-z0-9.-]*[a-z0-9]))`;
const EMAIL = pattern(
  "i",
  raw`()(?<![\w.%+-])(?!git@)[\w.%+-]+(?:@|%40)`,
  raw`${NOT_A_DOMAIN}(?=[a-z0-9][a-z0-9.-]{0,250}\.[a-z]{2})[\w.%+@-]*\w`,
);

/** What no name has by chance. `reset-password:42` is a name. */
const IN_NAMES = [
  PRIVATE_KEY,
  WEBHOOK_URL,
  PING_ADDRESS,
  URL_PASSWORD,
  URL_TOKEN,
  DSN_PASSWORD,
  SIGNED_URL,
  QUOTED_VALUE,
  AUTHORIZATION,
  BEARER,
  COOKIE,
  XML_VALUE,
  ASSIGNED_VALUE,
  OPTION_VALUE,
  JWT,
  PROVIDER_KEY,
];
const IN_TEXT = [...IN_NAMES, VARIABLE, SQL_PASSWORD, labelled(raw`(?::(?=[ \t\u3000])|：)`)];
const IN_OUTPUT = [...IN_NAMES, VARIABLE, SQL_PASSWORD, labelled("[:：]"), EMAIL];

// Most fields are a short word, a time or a UUID, and there can be a million of them in an import.
const HARMLESS = /^(?:[\w.-]{0,14}|[\da-fTZ:.+ -]*)$/;

// Most others are a name or a path, in which the rest of the patterns would miss their space or punctuation.
const ONE_WORD = /^[\w./-]*$/;
const IN_ONE_WORD = [WEBHOOK_URL, PING_ADDRESS, JWT, PROVIDER_KEY];

function mask(text: string, patterns: RegExp[]): string {
  if (HARMLESS.test(text)) return text;
  if (ONE_WORD.test(text) && IN_ONE_WORD.every((secret) => text.search(secret) < 0)) return maskVendorKeys(text, MASK);
  // The colour codes go first, because one can stand inside a secret.
  const plain = maskCommandLines(stripVTControlCharacters(text), MASK);
  const masked = patterns.reduce((rest, secret) => rest.replace(secret, `$1${MASK}`), plain);
  return maskVendorKeys(masked, MASK);
}

/**
 * For what a program printed: masks tokens, passwords and e-mail addresses. Call it before cutting a text, because half
 * a secret is not recognised.
 */
export function maskSecrets(text: string): string {
  return mask(text, IN_OUTPUT);
}

/** For any other text, where an e-mail address says whom to ask. It keeps within the length that its field allows. */
export function maskCredentials(text: string): string {
  const masked = mask(text, IN_TEXT);
  const room = Math.max(text.length, 200);
  return masked.length > room ? cutTo(masked, room) : masked;
}

const MASKED_NAME = /\[masked]#[\da-f]{12}$/;

/** From its first secret on, a name gives way to a digest of all of it, so that two such names are still told apart. */
export function maskName(name: string): string {
  const masked = mask(name, IN_NAMES);
  if (masked === name || MASKED_NAME.test(name)) return name;
  const [before = ""] = masked.split(MASK, 1);
  // The shortest limit on a name is a tag's 50 characters.
  const head = cutTo(before, Math.max(name.length, 50) - 21);
  return `${head}${MASK}#${createHash("sha256").update(name).digest("hex").slice(0, 12)}`;
}

export function maskPingAddresses(text: string): string {
  return text.replace(PING_ADDRESS, `$1${MASK}`);
}

/** Fields whose values are looked up and compared, so that two different ones must stay different. */
const NAME_FIELD =
  /^(?:jobs|period|to|names?|key|item|id|tags|calendar|node|line|stages?|needs|lastNodeExecuted|emptiedOutputOf)$|(?:Id|Period|Stages?|Node|Runs)$/;

/** Keys are few, and come again in every record. */
const maskKey = memoize(1000, maskName);
const LONGEST_FIELD = 30;

function masked(value: unknown, field: string, verbatim: readonly string[]): unknown {
  if (typeof value === "string") {
    if (HARMLESS.test(value)) return value;
    return NAME_FIELD.test(field) ? maskName(value) : maskCredentials(value);
  }
  if (Array.isArray(value)) return value.map((each) => masked(each, field, verbatim));
  if (typeof value !== "object" || value === null || value instanceof Date) return value;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(value)) {
    const sent = (value as typeof copy)[key];
    const isKept = verbatim.includes(key);
    const name = isKept ? key : key.length > LONGEST_FIELD ? maskName(key) : maskKey(key);
    // An input's ID is its address, which only people read.
    const each = isKept ? sent : masked(sent, field === "input" ? "" : key, verbatim);
    // Assigned, this name would set the copy's prototype.
    if (name === "__proto__")
      Object.defineProperty(copy, name, { value: each, enumerable: true, writable: true, configurable: true });
    else copy[name] = each;
  }
  return copy;
}

/**
 * The one step between what others send and what is stored: it masks every string at any depth, keys too. So a new
 * field is masked without a word about it, and only those named in `verbatim` are not.
 */
export function maskFields<Value>(value: Value, verbatim: readonly string[] = []): Value {
  return masked(value, "", verbatim) as Value;
}
