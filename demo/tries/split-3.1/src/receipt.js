import {formatCents} from './money.js'
import {split} from './split.js'
import {addTip} from './tip.js'

export function receipt(cents, percent, names) {
  const shares = split(addTip(cents, percent), names.length)
  return names.map((name, person) => `${name}: ${formatCents(shares[person])}`).join('\n')
}
