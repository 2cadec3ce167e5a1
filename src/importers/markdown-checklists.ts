import {oneLine} from '../model/text'
import type {Box} from './markdown-outline'

const labelOf = (words: string): RegExp => new RegExp(String.raw`^\P{L}*(?:${words})\s*(?:\(.*\))?\P{L}*$`, 'iu')
const criteriaLabel = labelOf(
  '(?:success|acceptance|exit|completion)(?: criteria| checklist| checks?| metrics)?|definition of done|done (?:when|criteria)|' +
    '(?:manual |final |smoke )?(?:test|testing|qa|(?:self-)?review|verification|validation) (?:checklist|criteria)',
)
const verifyLabel = labelOf('(?:manual |final )?(?:verification|validation|verify)')

/** It says how to tell that the work is finished, and is no work itself. */
export function isCriterion({label, headings, line, isNumbered}: Box): boolean {
  const isUnder = (pattern: RegExp): boolean => [label, ...headings].some((text) => pattern.test(text))
  if (/^\**(?:T|TASK-)\d+\b/.test(line)) return false
  if (isUnder(criteriaLabel)) return true
  return isUnder(verifyLabel) && !isNumbered && !/^\**(?:Task )?\d+[.):]/.test(line)
}

export function criteriaIn(boxes: readonly Box[]): string[] | undefined {
  const texts = boxes.filter(isCriterion).map(({line, detail}) => oneLine(`${line} ${detail}`))
  return texts.some(Boolean) ? [...new Set(texts.filter(Boolean))] : undefined
}
