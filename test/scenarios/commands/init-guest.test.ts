import {symlinkSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {describe, expect, test} from 'vitest'
import {initEdits} from '../../../src/project/init-edits'
import {requireProject} from '../../../src/project/locate'
import {configFile, Scratch} from '../../support/scratch'

const checks = ['prettier --check .', 'biome ci .', "markdownlint-cli2 '**/*.md'"]
const configOf = (scratch) => JSON.parse(scratch.read(configFile))
const status = (scratch) => scratch.sh('git status --porcelain')
const passes = (scratch, check) => scratch.sh(`${check} >/dev/null 2>&1 && echo yes || true`) === 'yes'

/** A repository that passes the real tools. */
function repository(files = {}) {
  const scratch = new Scratch().gitInit().write('README.md', '# Shop\n').write('a.js', 'export const a = 1;\n')
  for (const tool of ['prettier', 'biome', 'markdownlint-cli2'])
    symlinkSync(resolve('node_modules/.bin', tool), join(scratch.bin, tool))
  for (const [path, content] of Object.entries(files)) scratch.write(path, content)
  return scratch.commit()
}

/** What a night leaves in our folder. */
function litter(scratch, home = '.ralph-wiggum') {
  for (const folder of ['specs', 'logs/run'])
    scratch.write(`${home}/${folder}/a.md`, 'no heading\n*  item').write(`${home}/${folder}/a.json`, '{"a":[1,\n2]}')
}

describe.each(['init', 'init --local'])('%s', (command) => {
  test.each(checks)('keeps %s green for our files, and red for theirs', async (check) => {
    const scratch = repository()
    const {stdout, stderr} = await scratch.cli([...command.split(' '), '--gate', check])
    litter(scratch)
    expect([stderr, passes(scratch, check)]).toEqual(['', true])
    expect(stdout).toMatch(new RegExp(`, for ${check.split(' ')[0]}: `, 'i'))
    if (command.endsWith('local')) expect(status(scratch)).toBe('')

    const before = status(scratch)
    expect((await scratch.cli('init -f')).stdout).not.toContain('Added')
    expect(status(scratch)).toBe(before)
    litter(scratch, 'docs')
    expect(passes(scratch, check)).toBe(false)
  })
})

test('finds the tools of a folder above, through its config, scripts and hooks', async () => {
  const scratch = repository({
    'package.json': {'lint-staged': {'*.md': 'prettier --write'}},
    '.prettierignore': '# theirs\r\ndist',
    'biome.json': '{ "formatter": { "indentStyle": "space" } }\n',
    '.pre-commit-config.yaml': 'repos:\n  - hooks:\n      - id: markdownlint-cli2\n',
    'app/index.js': '',
  })
  const cwd = join(scratch.dir, 'app')
  expect((await scratch.cli('init', {cwd})).stdout).toContain('../.prettierignore, for Prettier: .ralph-wiggum/')
  litter(scratch, 'app/.ralph-wiggum')
  expect(scratch.read('.prettierignore')).toBe('# theirs\r\ndist\r\n.ralph-wiggum/\r\n')
  expect(checks.filter((check) => !passes(scratch, check))).toEqual([])
  expect(initEdits(requireProject(cwd))).toEqual(['.prettierignore'])
})

test("a file with a change of the user's does not join the scaffold's commit", async () => {
  const scratch = repository({'.prettierignore': 'dist\n', 'deno.json': '{}\n'}).write('.prettierignore', 'mine\n')
  await scratch.cli('init --gate true')
  expect(scratch.read('.prettierignore')).toBe('mine\n.ralph-wiggum/\n')
  expect(initEdits(requireProject(scratch.dir))).toEqual(['deno.json'])
})

test.each([
  ['a link to .gitignore', 'prettier -c .', 'ln -s .gitignore .prettierignore'],
  ['not read', 'prettier -c --ignore-path .gitignore .', 'true'],
])('Prettier is told from inside our folder where .prettierignore is %s', async (_, check, prepare) => {
  const scratch = repository({'.gitignore': 'dist\n'})
  scratch.sh(prepare)
  await scratch.commit().cli(['init', '--gate', check])
  litter(scratch)
  expect([passes(scratch, check), status(scratch)]).toEqual([true, '?? .ralph-wiggum/'])
})

test('edits the config of Biome 1, and names the line where it cannot edit', async () => {
  const schema = '"$schema": "https://biomejs.dev/schemas/1.9.4/schema.json"'
  const scratch = repository({
    'biome.json': `{\n\t${schema}\n}\n`,
    'dprint.json': '{oops',
    'eslint.config.js': "import json from '@eslint/json'\n",
  })
  const {stdout, stderr} = await scratch.cli('init --gate true')
  expect(stdout).toContain('biome.json, for Biome: ".ralph-wiggum" in files.ignore')
  expect(scratch.read('biome.json')).toBe(`{\n\t${schema},\n\t"files": {\n\t\t"ignore": [".ralph-wiggum"]\n\t}\n}\n`)
  expect(stderr).toMatch(/dprint may check.*`excludes`.*\n.*ESLint may check.*ignores:/)
  expect(status(scratch)).toBe(' M biome.json\n?? .ralph-wiggum/')
})

describe('--local', () => {
  test.each([
    ['in a folder with an odd name', 'a [b]*', ''],
    ['against a .gitignore that lets every folder in', '.', '!*/\n'],
  ])('leaves git status clean %s', async (_, folder, ignored) => {
    const scratch = repository({[`${folder}/.prettierrc`]: '{}\n', '.gitignore': ignored})
    const {stdout} = await scratch.cli('init --local', {cwd: join(scratch.dir, folder)})
    expect([status(scratch), scratch.has(`${folder}/${configFile}`)]).toEqual(['', true])
    expect(stdout).toMatch(/which git ignores.*info\/exclude, for git/s)
  })

  test('works in a linked worktree', async () => {
    const scratch = repository()
    scratch.git('worktree', 'add', '-q', '../linked')
    expect((await scratch.cli('init --local', {cwd: join(scratch.root, 'linked')})).exitCode).toBe(0)
    expect(scratch.git('-C', '../linked', 'status', '--porcelain', '--ignored')).toBe('!! .ralph-wiggum/')
  })

  test.each([
    ['--skill', () => repository(), '--skill writes files'],
    ['--github-actions', () => repository(), '--github-actions writes files'],
    ['-f', () => repository({[configFile]: {}}), 'git rm -r --cached .ralph-wiggum'],
    ['-y', () => new Scratch(), 'needs a git repository'],
  ])('is refused, and writes nothing: %s', async (flag, make, message) => {
    const scratch = make()
    const files = () => scratch.sh('find . -type f -exec cksum {} +')
    const before = files()
    const {exitCode, stderr} = await scratch.cli(['init', '--local', flag])
    expect([exitCode, files()]).toEqual([2, before])
    expect(stderr).toContain(message)
  })
})

test.each([
  ['plain', 'Add a thing', 6, {}, '{{title}}'],
  ['prefixed by area', 'parser: add a thing', 6, {}, '{{title}}'],
  ['conventional', 'fix(cart): a thing', 6, {}, undefined],
  ['short', 'Add a thing', 2, {}, undefined],
  ['plain, with commitlint', 'Add a thing', 6, {'commitlint.config.js': ''}, undefined],
])('the commit message for a log that is %s', async (_, subject, count, files, message) => {
  const scratch = repository(files)
  scratch.sh(`for n in $(seq ${count}); do git commit -q --allow-empty -m '${subject}'
    git commit -q --allow-empty --author 'dependabot[bot] <b@example.com>' -m 'chore(deps): bump'; done`)
  await scratch.cli('init')
  expect(configOf(scratch).commit?.message).toBe(message)
})

test('a new project ratchets, and an existing one gains only its setup command', async () => {
  const files = {'package.json': {}, 'package-lock.json': {}}
  const [fresh, older] = [repository(files), repository({...files, [configFile]: {}})]
  expect((await fresh.cli('init')).stdout).toMatch(/Setup +npm ci/)
  await older.cli('init -f')
  expect([fresh, older].map(configOf).map(({setup, redGates}) => [setup, redGates])).toEqual([
    ['npm ci', 'ratchet'],
    ['npm ci', undefined],
  ])
  await older.write(configFile, {setup: ''}).cli('init -f')
  expect(configOf(older).setup).toBe('')
})
