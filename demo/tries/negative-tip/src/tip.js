export function addTip(cents, percent) {
  if (percent < 0) throw new RangeError('A tip cannot be negative')
  return cents + Math.round((cents * percent) / 100)
}
