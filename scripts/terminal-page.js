import Handlebars from 'handlebars'

const colours = ['#1c1f24', '#f58a82', '#5cc98a', '#e6b450', '#7fb0f5', '#d29bf0', '#6cd0d8', '#e7e9ec']
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the escapes that tmux writes
const styleEscape = /\u001b\[([\d;]*)m/

/** A page that shows what `tmux capture-pane -e` printed. */
export function terminalPage(screen, columns) {
  let style = {}
  const spans = screen.split(styleEscape).map((part, index) => {
    if (index % 2 === 1) {
      style = part.split(';').map(Number).reduce(restyle, style)
      return ''
    }
    const css = Object.entries(style).map((pair) => pair.join(':'))
    return `<span style="${css.join(';')}">${Handlebars.escapeExpression(part)}</span>`
  })
  const frame = `width:${columns}ch;margin:0;padding:20px 24px;background:${colours[0]};color:${colours[7]}`
  return `<meta charset="utf-8"><pre style="${frame};font:14px/1.45 'DejaVu Sans Mono',Menlo,monospace">${spans.join('')}</pre>`
}

function restyle(style, code) {
  if (code === 0) return {}
  if (code === 1) return {...style, 'font-weight': 700}
  if (code === 2) return {...style, opacity: 0.62}
  if (code === 22) return {...style, 'font-weight': 400, opacity: 1}
  if (code === 39) return {...style, color: 'inherit'}
  return code >= 30 && code <= 37 ? {...style, color: colours[code - 30]} : style
}
