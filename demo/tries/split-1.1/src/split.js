export function split(cents, people) {
  return Array.from({length: people}, () => Math.floor(cents / people))
}
