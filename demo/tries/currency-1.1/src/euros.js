export function inEuros(cents, rate) {
  return `€${((cents * rate) / 100).toFixed(2)}`
}
