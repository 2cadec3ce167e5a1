const ruleOrDivider = /^[-=*_|: \t]{3,}\r?$/gm
const lineStart = /^[ \t>]*(?:(?:[-*+]|\d+[.)]|#+)[ \t]+)*/gm
const word = /[\p{L}\p{M}\p{N}]+|[^\s*_\\`|"']/gu

/** What a formatter leaves of a Markdown text: its words and signs, without spacing, bullets, emphasis or escapes. */
export function wordingOf(markdown: string): string {
  return (
    markdown
      .replace(/<(https?:[^\s<>]+)>/g, '$1')
      .replace(ruleOrDivider, '')
      .replace(lineStart, '')
      .match(word) ?? []
  ).join(' ')
}
