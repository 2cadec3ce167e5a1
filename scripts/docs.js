// Writes the generated parts of the manual from the oclif manifest, the zod schemas and the table of habits.
import {readFileSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {build} from 'esbuild'
import {checkout} from './bundle.js'
import {commandsPage} from './docs/commands.js'
import {habitTables} from './docs/habits.js'
import {fillRegion} from './docs/markdown.js'
import {configTables, eventTable, planTables} from './docs/schemas.js'

const pathOf = (page) => join(checkout, 'docs/reference', `${page}.md`)
const manifest = JSON.parse(readFileSync(join(checkout, 'oclif.manifest.json'), 'utf8'))
writeFileSync(pathOf('commands'), commandsPage(manifest))

const {config, plan, events, habitsByLoop} = await fromSource()
const regions = {config: configTables(config), plan: planTables(plan), events: eventTable(events)}
for (const [page, text] of Object.entries(regions)) {
  writeFileSync(pathOf(page), fillRegion(readFileSync(pathOf(page), 'utf8'), page, text))
}

const comingFrom = join(checkout, 'docs/coming-from.md')
for (const [loop, text] of habitTables(habitsByLoop)) {
  writeFileSync(comingFrom, fillRegion(readFileSync(comingFrom, 'utf8'), loop, text))
}

/** Bundled first, because Node 20 cannot import TypeScript. */
async function fromSource() {
  const contents = `
    import * as z from 'zod'
    import {eventSchema} from './src/model/events'
    import {configJsonSchema, planJsonSchema} from './src/setup/schemas/json-schemas'
    export {habitsByLoop} from './src/ui/habits/table'
    export const config = configJsonSchema()
    export const plan = planJsonSchema()
    export const events = z.toJSONSchema(eventSchema)`
  const {outputFiles} = await build({
    stdin: {contents, resolveDir: checkout},
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    format: 'esm',
    // For the libraries that are CommonJS.
    banner: {
      js: `import {createRequire} from 'node:module'; const require = createRequire(${JSON.stringify(import.meta.url)})`,
    },
    write: false,
  })
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)
}
