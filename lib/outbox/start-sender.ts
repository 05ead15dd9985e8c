export function startSender(): () => Promise<void> {
  return async () => undefined;
}
