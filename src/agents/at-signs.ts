const note = 'A backslash was added before every at sign in this message. It is no part of the text: leave it out.'

/**
 * For an agent that takes each `@word` for a file: it would paste in a file, rewrite the word as that file's path, and
 * put a space into an e-mail address. A backslash is its only escape, and reaches the model.
 */
export function escapeAtSigns(prompt: string): string {
  return prompt.includes('@') ? `${prompt.replaceAll('@', '\\@').trimEnd()}\n\n${note}\n` : prompt
}
