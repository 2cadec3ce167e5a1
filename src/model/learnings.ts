import {cut, oneLine} from './text'

const tag = /^[ \t]*<LEARNING>((?:(?!<\/?LEARNING>)[\s\S]){1,4000})<\/LEARNING>[ \t]*\r?$/gm
const mostPerAttempt = 5

export function learningsIn(message: string): string[] {
  const texts = [...message.matchAll(tag)].map(([, text = '']) => cut(oneLine(text), 300))
  return texts.filter(Boolean).slice(0, mostPerAttempt)
}

export function withoutLearnings(message: string): string {
  return message.replace(tag, '')
}
