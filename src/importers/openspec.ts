import {cut} from '../model/text'
import {type ImportedList, maxContext, type SourceFile} from './imported'

/** The name of the change whose tasks.md this is. An archived one has a date in front. */
export function openSpecChangeOf({name, folder = ''}: SourceFile): string | undefined {
  if (!/(?:^|[\\/])tasks\.md$/i.test(name)) return undefined
  return folder.match(/(?:^|\/)openspec\/changes\/(?:archive\/(?:\d{4}-\d\d-\d\d-)?)?([^/]+)$/)?.[1]
}

/** The tasks of a change are one line each, and what they mean is in the files beside them. */
export function withOpenSpecChange(source: SourceFile, list: ImportedList): ImportedList {
  const name = openSpecChangeOf(source)
  if (!name) return list
  const documents = ['proposal.md', 'design.md'].map((file) => {
    const text = source.beside?.(file)?.replace(/\r\n?/g, '\n').trim()
    return text && `From ${source.folder}/${file}:\n\n${cut(text, maxContext)}`
  })
  const pointer = `This is an OpenSpec change. Its documents and requirements are in ${source.folder}/.`
  return {...list, name, context: [pointer, list.context, ...documents].filter(Boolean).join('\n\n')}
}
