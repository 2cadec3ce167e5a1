import {statSync} from 'node:fs'
import {Problem} from '../../model/problem'
import type {Sandbox, Site} from '../sandbox'

/** The user's own prefix, such as `docker run` or `srt`. */
export function command({settings}: Site): Sandbox {
  const [program, ...words] = typeof settings.command === 'string' ? split(settings.command) : (settings.command ?? [])
  if (!program) {
    throw new Problem(
      'The sandbox "command" needs sandbox.command, which is not set.',
      'Set it in config.json to a prefix such as ["srt", "--settings", "/path/to/srt.json", "--"].',
    )
  }
  return {
    advice: 'Check sandbox.command: it must run the words that follow it, pass on stdin and stderr, and have `sh`',
    seesOnlyTree: true,
    hasOwnPrograms: true,
    name: () => `the sandbox \`${program}\``,
    wrap(launch, {tree, readOnly, secrets}) {
      const stats = (path: string): ReturnType<typeof statSync> => statSync(path, {throwIfNoEntry: false})
      const lists = {
        '{readOnly}': readOnly.filter(stats),
        '{secret}': secrets.filter((path) => stats(path)?.isFile()),
      }
      const fill = (word: string): string[] => {
        const [mark, paths] = Object.entries(lists).find(([name]) => word.includes(name)) ?? ['{dir}', [tree]]
        return paths.map((path) => word.split(mark).join(path))
      }
      return {...launch, command: program, args: [...words.flatMap(fill), launch.command, ...launch.args]}
    },
  }
}

/** Split before any path is filled in, so a path with spaces stays one word. */
function split(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}
