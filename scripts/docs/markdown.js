export function table(head, rows) {
  const cell = (value) => String(value).replaceAll('|', '\\|').replaceAll('\n', ' ')
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n')
}

export function code(words) {
  return `\`${words}\``
}

/** Replaces what stands between `<!-- generated: NAME -->` and `<!-- end -->`. */
export function fillRegion(page, name, text) {
  const region = new RegExp(`(<!-- generated: ${name} -->).*?(<!-- end -->)`, 's')
  if (!region.test(page)) throw new Error(`The page has no region called ${name}.`)
  return page.replace(region, (_, start, end) => [start, text, end].join('\n\n'))
}
