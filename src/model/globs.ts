import picomatch from 'picomatch'

/** A pattern also covers all that is below what it names, and one that starts with `!` makes an exception. */
export function globMatcher(patterns: readonly string[]): (path: string) => boolean {
  const widen = (pattern: string): string[] => {
    const plain = pattern.replace(/^!/, '').replace(/^\.\/|\/$/g, '') || '**'
    return [plain, `${plain}/**`]
  }
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!')).flatMap(widen)
  const ignore = patterns.filter((pattern) => pattern.startsWith('!')).flatMap(widen)
  if (wanted.length === 0) return () => false
  const matches = picomatch(wanted, {dot: true, ignore})
  return (path) => !path.startsWith('../') && matches(path)
}
