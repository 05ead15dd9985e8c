const HERE = "http://here.invalid";

/** Where to go after signing in. A link from outside must not be able to send the person to another site. */
export function sameSitePath(next: string | undefined): string {
  if (!next?.startsWith("/") || !URL.canParse(next, HERE)) return "/";
  const { origin, pathname, search } = new URL(next, HERE);
  return origin === HERE && !pathname.startsWith("//") ? pathname + search : "/";
}
