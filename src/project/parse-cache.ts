/**
 * One report reads the same plan and journal several times, and a served one does so at each click. The file is still
 * read each time, and only a text that has not changed is spared its parsing, so nothing here can go stale.
 */
export function parseCache<Value>(): (file: string, text: string, parse: () => Value) => Value {
  const latest = new Map<string, {text: string; value: Value}>()
  return (file, text, parse) => {
    const known = latest.get(file)
    if (known?.text === text) return known.value
    const value = parse()
    latest.set(file, {text, value})
    return value
  }
}
