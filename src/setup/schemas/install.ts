import {join} from 'node:path'
import {editJson, isRecord, parseJson} from '../../project/json-file'
import {type Project, pathOf, shown} from '../../project/locate'
import {readText, writeWhole} from '../../system/files'
import {configJsonSchema, planJsonSchema} from './json-schemas'

const schemas = [
  {of: 'config', path: './schemas/config.schema.json', generate: configJsonSchema},
  {of: 'plan', path: './schemas/implementation.schema.json', generate: planJsonSchema},
] as const

/** The schemas live in the project, so that they work offline and in every clone. Returns their files. */
export function installSchemas(project: Project): string[] {
  const pointed = schemas.flatMap(({of, path}) => pointingTo(path, pathOf(project, of)) ?? [])
  const written = schemas.map(({path, generate}) => ({
    file: join(project.home, path),
    text: `${JSON.stringify(generate(), null, 2)}\n`,
  }))
  for (const {file, text} of [...written, ...pointed]) writeWhole(file, text)
  return written.map(({file}) => file)
}

/** A `$schema` of the user's own stays. */
function pointingTo(schema: string, file: string): {file: string; text: string} | undefined {
  const text = readText(file) ?? ''
  const content = parseJson({name: shown(file), text})
  if (!isRecord(content) || content.$schema) return undefined
  return {file, text: editJson(text, ['$schema'], schema, {first: true})}
}
