import {count} from '../model/text'

export function knownFailuresNote(knownFailures: number | undefined): string | undefined {
  return knownFailures ? `with ${count(knownFailures, 'known failure')}` : undefined
}

export function gateResult({passed, knownFailures}: {passed: boolean; knownFailures?: number}): string {
  return [passed ? 'passed' : 'failed', knownFailuresNote(knownFailures)].filter(Boolean).join(' ')
}
