import {describe, expect, it} from 'vitest'
import {changesInForm, writeForm} from '../../src/model/task-form'

const blank = {title: '', description: '', acceptanceCriteria: [], verify: [], dependsOn: []}
const fields = {
  title: 'Sum: "all" # of it',
  description: 'One\n\n## Verify\n\\## Title\n<!-- kept -->\n- é',
  acceptanceCriteria: ['Two\nlines\n\n- nested', '- dashed'],
  verify: ['test -e "a b" # why', 'cat <<E\n## Title\n  x\nE'],
  dependsOn: ['a', 'b c'],
}
const form = writeForm('t', fields)

describe("a task's form", () => {
  it.each([
    ['as written', form],
    ['with CRLF', form.replaceAll('\n', '\r\n')],
    ['with a BOM', `\ufeff${form}`],
    ['without its last newline', form.trimEnd()],
    ['without its help', form.slice(form.indexOf('## Title'))],
    ['with other bullets', form.replace('- a\n- b c', '* a, b c')],
    ['with a loose heading', form.replace('## Depends on', '##depends On: ')],
  ])('gives back every text %s', (_, text) => {
    expect(changesInForm(text, blank)).toEqual(fields)
    expect(changesInForm(text, fields)).toEqual({})
  })

  it.each([
    [form.replace('## Criteria', '## Critera'), 'lacks the heading "## Criteria"'],
    [`${form}\n## Title\n`, 'twice'],
    [`Stray\n${form}`, 'above its first heading'],
  ])('is refused where text would be lost: %#', (text, fault) => {
    expect(() => changesInForm(text, fields)).toThrow(fault)
  })
})
