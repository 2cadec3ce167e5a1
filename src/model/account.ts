import {cut, printable, type Redact} from './text'

const longest = 2000

/** An agent's last message, as the journal keeps it. Redacted first, because a cut could leave half a secret. */
export function accountOf(message: string, redact: Redact): string {
  return cut(redact(printable(message)).trim(), longest)
}
