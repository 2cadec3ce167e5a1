import {type Config, configSchema} from '../model/config'
import {commitTypes} from '../model/plan'
import type {Project} from '../project/locate'
import {childEnvironment} from '../system/child-environment'
import {Git} from '../system/git'
import {placesOf} from './ignore/place'

const sample = {most: 50, least: 5}
const leastPrefixedShare = 0.2
const prefixed = new RegExp(String.raw`^(${commitTypes.join('|')})(\([^)]*\))?!?: `, 'i')

/** The `commit.message` for a repository whose people write no conventional prefix. Otherwise undefined. */
export async function detectCommitMessage(project: Project, config: Config): Promise<string | undefined> {
  const isChosen = config.commit.message !== configSchema.parse({}).commit.message
  if (!project.repository || isChosen || hasCommitlint(project)) return undefined
  const git = new Git(project.dir, childEnvironment())
  const log = (await git.ask(['log', '--no-merges', `--max-count=${sample.most * 4}`, '--format=%an%x00%s'])) ?? ''
  const subjects = log
    .split('\n')
    .map((line) => line.split('\0'))
    // Bots write prefixes whatever the people do.
    .flatMap(([author = '', subject]) => (/\bbot\b/i.test(author) ? [] : (subject ?? [])))
    .slice(0, sample.most)
  const share = subjects.filter((subject) => prefixed.test(subject)).length / subjects.length
  return subjects.length >= sample.least && share < leastPrefixedShare ? '{{title}}' : undefined
}

function hasCommitlint(project: Project): boolean {
  return placesOf(project, []).some(
    (place) =>
      place.find(/^(\.commitlintrc|commitlint\.config\.)/) ||
      'commitlint' in place.manifest ||
      /\b(commitlint|conventional-pre-commit|commitizen)\b/.test(place.commands),
  )
}
