const MASK = "[masked]";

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
  raw`|discord(?:app)?\.com/api/(?:v\d\d?/)?webhooks/|api\.telegram\.org/bot)[\w/:-]+`,
);

const PING_ADDRESS = pattern("i", raw`((?:/ping|hc-ping\.com)/)[\w-]{16}[\w-]*`);

const URL_PASSWORD = pattern("", raw`(://[^\s:/"'[]*:)(?!\d+[?#,;])[^\s/"']+(?=@)`);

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
const BARE_VALUE = pattern(
  "i",
  "(",
  anyOf(
    raw`${ANY_NAME}${GAP}[=＝](?![=>])${GAP}`,
    raw`${PASSWORD_NAME}(?:${QUOTE})?${GAP}[:：]${GAP}`,
    raw`${TOKEN_NAME}${GAP}[:：]${GAP}${NOT_A_WORD}`,
    raw`--(?:password|token|api-key) (?!-)`,
  ),
  raw`)(?!${QUOTE}|\[masked]|(?:null|true|false)\b)[^\s&;"、。]+`,
);

// A package's version, a sharper image, a systemd unit and a Git remote only look like addresses.
const NOT_A_DOMAIN = raw`(?!\d+\.\d|\dx\.|[a-z0-9.-]{1,250}\.(?:service|timer)(?![a-z0-9.-]*[a-z0-9]))`;
const EMAIL = pattern(
  "i",
  raw`()(?<![\w.%+-])(?!git@)[\w.%+-]+(?:@|%40)`,
  raw`${NOT_A_DOMAIN}(?=[a-z0-9][a-z0-9.-]{0,250}\.[a-z]{2})[\w.%+@-]*\w`,
);

const PATTERNS = [
  PRIVATE_KEY,
  WEBHOOK_URL,
  PING_ADDRESS,
  URL_PASSWORD,
  QUOTED_VALUE,
  AUTHORIZATION,
  BEARER,
  BARE_VALUE,
  JWT,
  PROVIDER_KEY,
  EMAIL,
];

export function maskPingAddresses(text: string): string {
  return text.replace(PING_ADDRESS, `$1${MASK}`);
}

/** Masks tokens, passwords and e-mail addresses. Call it before cutting a text: half a secret is not recognised. */
export function maskSecrets(text: string): string {
  return PATTERNS.reduce((masked, secret) => masked.replace(secret, `$1${MASK}`), text);
}
