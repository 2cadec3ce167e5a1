import {expect, test} from 'vitest'
import {onGitHub, withEachGh, withGh} from '../../support/github'
import {plannedProject} from '../../support/scratch'

const specOf = (number: number) => `.ralph-wiggum/specs/github-issue-${number}.md`
const issue = (number: number, fields = {}) => ({
  number,
  title: `Wish ${number}`,
  body: 'One\r\nTwo',
  html_url: `https://github.com/acme/shop/issues/${number}`,
  author_association: 'OWNER',
  state: 'open',
  labels: [{name: 'good first'}, {name: 'ui'}],
  ...fields,
})

async function withIssues(issues: object[], options = {}) {
  const project = plannedProject()
  return {project, api: Object.assign(await onGitHub(project, options), {issues})}
}

withEachGh('takes the issues of trusted authors from every page, and names those left out', async (gh) => {
  const issues = [
    issue(7, {state: 'closed'}),
    issue(6, {labels: [{name: 'ui'}]}),
    issue(5, {pull_request: {}}),
    issue(4, {author_association: 'CONTRIBUTOR'}),
    issue(3),
    issue(2, {author_association: 'MEMBER', body: null}),
    issue(1, {author_association: 'COLLABORATOR'}),
  ]
  const {project} = await withIssues(issues, {gh})
  const imported = () => [1, 2, 3, 4, 5, 6, 7].filter((number) => project.has(specOf(number)))

  const {stdout} = await project.cli(['import', '--github', '--label', 'good first', '--label', 'ui'])

  expect(imported()).toEqual([1, 2, 3])
  expect(stdout).toContain('Left out 1 issue (#4)')
  expect(project.read(specOf(3))).toBe(`<!-- Imported from ${issue(3).html_url} -->\n\n# Wish 3\n\nOne\nTwo\n`)

  await project.cli('import --github --any-author')
  expect(imported()).toEqual([1, 2, 3, 4, 6])
})

withEachGh("on GitHub Enterprise, the repository's own host is asked", async (gh) => {
  const {project, api} = await withIssues([issue(1)], {gh, host: 'git.example.com'})
  const {exitCode, all} = await project.cli('import --github')
  expect([exitCode, project.has(specOf(1))], all).toEqual([0, true])
  expect(new Set(api.requests.map(({host}) => host))).toEqual(new Set(['git.example.com']))
})

withGh("importing again updates the same file, and keeps a file that is not the issue's", async () => {
  const {project, api} = await withIssues([issue(1), issue(2)])
  await project.write(specOf(3), '# Mine\n').cli('import --github')
  api.issues = [issue(1), issue(2, {title: 'Renamed'}), issue(3)]

  const {specs} = JSON.parse((await project.cli('import --github --json')).stdout)

  expect(specs.map(({change}) => change)).toEqual(['unchanged', 'updated', 'taken'])
  expect(project.read(specOf(2))).toContain('# Renamed')
  expect(project.read(specOf(3))).toBe('# Mine\n')
})

withGh('a dry run writes nothing', async () => {
  const {project} = await withIssues([issue(1)])
  expect((await project.cli('import --github --dry-run')).stdout).toContain('#1 Wish 1')
  expect(project.has(specOf(1))).toBe(false)
})

withEachGh('says to log in when gh has no token, or a refused one', async (gh) => {
  const {project} = await withIssues([issue(1)], {gh})
  const refused = await project.cli('import --github', {env: {GH_TOKEN: 'expired'}})
  project.sh('rm ../home/.config/gh/hosts.yml')
  for (const {stderr} of [refused, await project.cli('import --github')]) expect(stderr).toContain('not logged in')
})

withGh.for([
  ['fails', [502, {message: 'Bad Gateway'}], 'HTTP 502'],
  ['holds something else', [200, ['hello']], 'no issue: "hello"'],
])('nothing is written when a later page %s', async ([, answer, message]) => {
  const {project, api} = await withIssues([issue(1), issue(2), issue(3)])
  const route = 'GET /repos/me/shop/issues'
  const list = api.rest[route]
  api.rest[route] = (parameters, url) => (parameters.page ? answer : list(parameters, url))
  const {stderr, exitCode} = await project.cli('import --github')
  expect(stderr).toContain(message)
  expect(exitCode).not.toBe(0)
  expect(project.has(specOf(1))).toBe(false)
})

test('says where to get gh when it is missing', async () => {
  const project = plannedProject()
  project.sh('ln -s "$(command -v git)" ../bin/git')
  expect((await project.cli('import --github', {env: {PATH: project.bin}})).stderr).toContain('cli.github.com')
})

test.each([
  ['import', 'Name a file'],
  ['import --github prd.json', 'takes no files'],
])('`%s` is refused', async (args, message) => {
  expect((await plannedProject().cli(args)).stderr).toContain(message)
})
