import Handlebars from 'handlebars'
import {oneLine, printable, redactDeep} from '../model/text'
import html from './report/page.html.hbs'
import markdown from './report/page.md.hbs'
import style from './report/style.css.hbs'

export const reportFormats = ['html', 'md'] as const
export type ReportFormat = (typeof reportFormats)[number]

/** Values are data in either format: HTML escapes each, and the Markdown puts each through one of the helpers. */
export function renderReport(format: ReportFormat, page: object): string {
  const render = Handlebars.compile(format === 'html' ? html : markdown, {strict: true, noEscape: format === 'md'})
  // Before escaping, which could otherwise be undone by taking a control sequence out of the result.
  return render(redactDeep(page, printable), {
    helpers: {
      text: markdownText,
      code: markdownCode,
      quote: markdownQuote,
      fenced: markdownDiff,
      style: () => new Handlebars.SafeString(style),
    },
  })
}

/** Also keeps bare addresses from becoming links, and a leading dash or number from beginning a list. */
function markdownText(text: string): string {
  return oneLine(text).replace(/[\\`*_{}[\]<>&|#$~@]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= |$)/gi, '\\$&')
}

function markdownQuote(text: string): string {
  const lines = text.split('\n').map(markdownText)
  // Two spaces keep the line break.
  return lines.map((line, index) => `> ${line}`.trimEnd() + (line && lines[index + 1] ? '  ' : '')).join('\n')
}

function markdownDiff(text: string): string {
  const fence = '`'.repeat(Math.max(3, longestBackticks(text) + 1))
  return `${fence}diff\n${text}\n${fence}`
}

function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)
}

function markdownCode(text: string): string {
  const longest = longestBackticks(text)
  const fence = '`'.repeat(longest + 1)
  const padding = longest > 0 ? ' ' : ''
  return fence + padding + text.replaceAll('\n', ' ') + padding + fence
}
