// A shell's trace, or an error that quotes its command, shows passwords that only the program's own options give away.

const { raw } = String;

/** Words are apart by spaces, or as in the list that Python prints: `['curl', '-u', 'bob:pw']`. */
const APART = raw`(?:["'],\s?["']|[ \t]{1,20})`;
const QUOTED = raw`'[^'\n]*'|"[^"\n]*"`;
const WORD = raw`(?:${QUOTED}|(?:(?!["'][,\]]|["'](?:\s|$))\S){1,500})`;

/** Each option's first group is kept, and the rest of its match is the password. */
const option = (kept: string, password = WORD): RegExp =>
  new RegExp(raw`(?<=[\s"'])(${kept})(?!\[masked])${password}`, "g");

const attached = (flag: string): RegExp => option(flag);
const followed = (flag: string): RegExp => option(raw`(?:${flag})(?:${APART}|=|)`, raw`(?![-=]|["'],)${WORD}`);
const afterUser = (flag: string, mark: string): RegExp[] => {
  const user = raw`(?:${flag})(?:${APART}|=|)`;
  return [
    option(raw`${user}'[^'\s${mark}]{0,200}${mark}`, raw`[^'\n]+`),
    option(raw`${user}"[^"\s${mark}]{0,200}${mark}`, raw`[^"\n]+`),
    option(raw`${user}[^"'\s${mark}]{0,200}${mark}`),
  ];
};

const PROGRAMS: [names: string, ...options: RegExp[]][] = [
  ["curl", ...afterUser("--user|--proxy-user|-[a-zA-Z]{0,8}[uU]", ":")],
  ["https?|xh", ...afterUser("--auth|-a", ":")],
  ["lftp", ...afterUser("-u", ",")],
  ["smbclient|smbget|rpcclient", ...afterUser("--user|-U", "%")],
  [raw`mysql\w{0,10}|mariadb[\w-]{0,10}|mariabackup|xtrabackup|7z[ar]?|unrar|rar`, attached("-p")],
  [raw`mongo\w{0,10}|mydumper|myloader|cqlsh|ncftp\w{0,5}|(?:docker|podman|az|oc|registry) login`, followed("-p")],
  // Only its own option: the command after it has a port there.
  ["sshpass", new RegExp(raw`^(sshpass${APART}-p(?:${APART})?)(?!\[masked])${WORD}`, "g")],
  ["redis-cli|valkey-cli", followed("-a")],
  [raw`sqlcmd|bcp|osql|zip|unzip|ipmitool|mosquitto_\w{3}`, followed("-P")],
  [raw`ldap\w{3,6}`, followed("-w")],
  ["openssl", option("pass:"), option(`-k${APART}`)],
  ["keytool|jarsigner", followed("-(?:src|dest)?(?:store|key)pass")],
  [
    "sqlplus|sqlldr|expdp|impdp|rman",
    option(raw`(?:userid=)?\w{1,128}/`, raw`(?![\w/-]{1,200}\.(?:sql|ctl|par|log))[^\s@]+`),
  ],
];

// One pass over the text for each program, from its name to the end of its command.
const COMMANDS = PROGRAMS.map(([names, ...options]) => ({
  line: new RegExp(raw`(?<![\w.-])(?:${names})(?:\.exe)?(?=["' \t])[^]*?(?= \| | && |(?<!\\)\n|$)`, "g"),
  options,
}));
const ANY_PROGRAM = new RegExp(raw`(?:${PROGRAMS.map(([names]) => names).join("|")})(?:\.exe)?["' \t]`);

export function maskCommandLines(text: string, mask: string): string {
  if (!ANY_PROGRAM.test(text)) return text;
  return COMMANDS.reduce(
    (masked, { line, options }) =>
      masked.replace(line, (command) => options.reduce((rest, each) => rest.replace(each, `$1${mask}`), command)),
    text,
  );
}
