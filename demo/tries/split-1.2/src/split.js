export function split(cents, people) {
  return Array.from({length: people}, (_, person) => Math.floor(cents / people) + (person < cents % people ? 1 : 0))
}
