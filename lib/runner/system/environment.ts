export type Environment = Record<string, string | undefined>;

const VARIABLE = /\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)(?::-([^}]*))?\})/g;

/** Fills in `$NAME`, `${NAME}` and `${NAME:-default}`. No shell is involved, and a value is never read again. */
export function fillVariables(
  template: string,
  env: Environment,
  check?: (name: string, value: string) => void,
): string {
  return template.replace(VARIABLE, (_, bare?: string, braced?: string, fallback?: string) => {
    const name = bare ?? braced ?? "";
    const value = env[name] || fallback;
    if (value === undefined) throw new Error(`${name} is not set.`);
    check?.(name, value);
    return value;
  });
}

/** For the shell tools that the runner starts for itself. */
export function helperEnvironment(): NodeJS.ProcessEnv {
  return { PATH: `/usr/bin:/bin:${process.env.PATH}` } as unknown as NodeJS.ProcessEnv;
}
