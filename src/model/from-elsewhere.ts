import {cli, shellWord} from './text'

/** Where a command begins in our messages. */
const lead = '(?<=`|: +|&& |\\| |, or |[Ss]ee )'
/** A message may also speak of git, as in "git refuses the name". */
const gitVerbs =
  'add|apply|branch|check-ignore|checkout|cherry-pick|commit|config|diff|fetch|init|log|merge|pull|push|rebase|remote|reset|restore|revert|rm|show|stash|status(?! failed)|submodule|switch|update-ref|worktree'
const program = String.raw`${lead}(?:${cli}(?= [a-z])|git(?= (?:${gitVerbs})\b))`
/** As `shellWord` writes it. A quoted one may hold a command of the user's, such as a gate. */
const word = String.raw`(?:[\p{L}\p{N}_@%+=:,./-]+|'[^']*'(?:\\''[^']*')*)`
const suggestion = new RegExp(`(${program})((?: (?!${program})${word})*)`, 'gu')

/** A message whose suggested commands, ours and git's, act on `folder` wherever they are pasted. */
export function aimedAt(folder: string, message: string): string {
  return message.replace(suggestion, (_, name: string, rest: string) => `${name} -C ${shellWord(folder)}${rest}`)
}

/** The same for a text that starts with a command. */
export function commandAimedAt(folder: string, command: string): string {
  return aimedAt(folder, `\`${command}`).slice(1)
}
