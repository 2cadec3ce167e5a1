import {XMLParser, XMLValidator} from 'fast-xml-parser'
import * as z from 'zod'
import {outsideTests, program, type Reading, type Tool} from '../tool'

const present = z.array(z.unknown()).optional()
const testCase = z.object({
  '@name': z.string().default(''),
  '@classname': z.string().default(''),
  '@file': z.string().default(''),
  failure: present,
  error: present,
  skipped: present,
})
const suiteFields = z.object({
  '@name': z.string().default(''),
  '@failures': z.coerce.number().default(0),
  '@errors': z.coerce.number().default(0),
  testcase: z.array(testCase).default([]),
  testsuite: z.array(z.unknown()).default([]),
  testsuites: z.array(z.unknown()).default([]),
  failure: present,
  error: present,
})

export const junit: Tool = {
  name: 'JUnit XML',
  command: program(
    'mvnw?|gradlew?|phpunit|pest|rspec|ctest|(?:dotnet|swift|mix|deno|bun) test|nextest|gotestsum|\\S{0,80}(?:junit\\S{0,200}|\\.xml)',
  ),
  read(lines: readonly string[]): Reading | 'unreadable' | undefined {
    const documents = documentsIn(lines.join('\n'))
    if (!documents) return 'unreadable'
    if (documents.length === 0) return undefined
    const parser = new XMLParser({
      ignoreAttributes: false,
      attributeNamePrefix: '@',
      stopNodes: ['*.system-out', '*.system-err', '*.failure', '*.error'],
      isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
    })
    const reading = {failures: [], ran: 0}
    try {
      const addsUp = documents.every(
        (xml) => XMLValidator.validate(xml) === true && add(parser.parse(xml), [], reading),
      )
      return addsUp ? reading : 'unreadable'
    } catch {
      return 'unreadable'
    }
  },
}

/** `undefined` if one of them never ends. */
function documentsIn(text: string): string[] | undefined {
  const documents: string[] = []
  let [start, depth] = [0, 0]
  for (const {0: tag, 1: slash, index} of text.matchAll(/<(\/?)testsuites?(?:\s(?:[^<>"]|"[^<"]*"){0,2000})?>/g)) {
    if (depth === 0 && slash) continue
    if (depth === 0) start = index
    if (!tag.endsWith('/>')) depth += slash ? -1 : 1
    if (depth === 0) documents.push(text.slice(start, index + tag.length))
  }
  return depth === 0 ? documents : undefined
}

/** False if a suite counts more failures than it names. */
function add(element: unknown, path: readonly string[], reading: {failures: string[]; ran: number}): boolean {
  const suite = suiteFields.parse(element || {})
  const here = [...path, suite['@name']]
  const before = reading.failures.length
  if (suite.failure || suite.error) reading.failures.push(outsideTests(suite['@name']))
  for (const test of suite.testcase) {
    // A file that did not load is written as an error, or as a failed test with the file's name.
    const isFile = test.failure && /\.[cm]?[jt]sx?$/.test(test['@name'])
    if (!test.skipped && !test.error && !isFile) reading.ran += 1
    const name = [...new Set([test['@file'], ...here, test['@classname'], test['@name']])].filter(Boolean).join(' > ')
    if (!test.skipped) for (const _ of [...(test.failure ?? []), ...(test.error ?? [])]) reading.failures.push(name)
  }
  const isRoot = suite.testcase.length === 0 && path.length === 1
  const children = [...suite.testsuites, ...suite.testsuite]
  if (!children.every((child) => add(child, isRoot ? [...path, ''] : here, reading))) return false
  return reading.failures.length - before >= suite['@failures'] + suite['@errors']
}
