import {expect, test} from 'vitest'
import {plannedProject} from '../../support/scratch'

const specOf = (number: number) => `.ralph-wiggum/specs/github-issue-${number}.md`
const issue = (number: number, fields = {}) => ({
  number,
  title: `Wish ${number}`,
  body: 'One\r\nTwo',
  html_url: `https://github.com/acme/shop/issues/${number}`,
  author_association: 'OWNER',
  ...fields,
})

/** A stand-in for `gh`, which gives its second page only when asked to paginate. */
function withIssues(first: object[], second: object[] = [], project = plannedProject()) {
  const lines = (page: object[]) => page.map((entry) => `${JSON.stringify(entry)}\n`).join('')
  const gh = `#!/bin/sh
cd "$STAND_IN" && printf '%s\\n' "$@" > gh-args && cat page-1
case "$*" in *--paginate*) cat page-2 ;; esac
`
  return project.write('../page-1', lines(first)).write('../page-2', lines(second)).write('../bin/gh', gh, 0o755)
}

test('takes the issues of trusted authors from every page, and names those left out', async () => {
  const project = withIssues(
    [issue(5, {pull_request: {}}), issue(4, {author_association: 'CONTRIBUTOR'}), issue(3)],
    [issue(2, {author_association: 'MEMBER', body: null}), issue(1, {author_association: 'COLLABORATOR'})],
  )
  const imported = () => [1, 2, 3, 4, 5].filter((number) => project.has(specOf(number)))

  const {stdout} = await project.cli(['import', '--github', '--label', 'good first', '--label', 'ui'])

  expect(imported()).toEqual([1, 2, 3])
  expect(stdout).toContain('Left out 1 issue (#4)')
  expect(project.read(specOf(3))).toBe(`<!-- Imported from ${issue(3).html_url} -->\n\n# Wish 3\n\nOne\nTwo\n`)
  expect(project.read('../gh-args')).toContain('--method\nGET\n-f\nstate=open\n')
  expect(project.read('../gh-args')).toContain('-f\nlabels=good first,ui\n')

  await project.cli('import --github --any-author')
  expect(imported()).toEqual([1, 2, 3, 4])
})

test("importing again updates the same file, and keeps a file that is not the issue's", async () => {
  const project = withIssues([issue(1), issue(2)]).write(specOf(3), '# Mine\n')
  await project.cli('import --github')
  withIssues([issue(1), issue(2, {title: 'Renamed'}), issue(3)], [], project)

  const {specs} = JSON.parse((await project.cli('import --github --json')).stdout)

  expect(specs.map(({change}) => change)).toEqual(['unchanged', 'updated', 'taken'])
  expect(project.read(specOf(2))).toContain('# Renamed')
  expect(project.read(specOf(3))).toBe('# Mine\n')
})

test('a dry run writes nothing', async () => {
  const project = withIssues([issue(1)])
  expect((await project.cli('import --github --dry-run')).stdout).toContain('#1 Wish 1')
  expect(project.has(specOf(1))).toBe(false)
})

test.each([
  ['is logged out', 'exit 4', 'gh auth login'],
  ['fails on a later page', 'echo "gh: Bad Gateway (HTTP 502)" >&2; exit 1', 'HTTP 502'],
  ['prints something else', 'echo hello', 'no issue: hello'],
])('nothing is written when gh %s', async (_, ending, message) => {
  const project = plannedProject().write(
    '../bin/gh',
    `#!/bin/sh\necho '${JSON.stringify(issue(1, {body: null}))}'\n${ending}`,
    0o755,
  )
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
