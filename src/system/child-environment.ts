/** Our environment as a child may see it: without any variable that holds a secret of ours. */
export function childEnvironment(secrets: readonly string[] = []): NodeJS.ProcessEnv {
  const isSecret = ([name, value]: [string, string | undefined]): boolean =>
    name === 'RALPH_TELEGRAM_BOT_TOKEN' || secrets.some((secret) => value?.includes(secret))
  return Object.fromEntries(Object.entries(process.env).filter((variable) => !isSecret(variable)))
}
