const rate = 0.9

export function inEuros(cents) {
  return `€${((cents * rate) / 100).toFixed(2)}`
}
