import {expect, test} from 'vitest'
import {journalOf} from '../../support/night'
import {plannedProject} from '../../support/scratch'

const json = async (project, command) => JSON.parse((await project.cli(`${command} --json`)).stdout)
const says = (text, sh) => ({sh, say: `${text}\n<TASK_DONE>`})

test('gives the account, the verdict and the diff, as text and without secrets', async () => {
  const project = plannedProject(['a'])
  const token = '123456:very-secret-token'
  project.write('cart.js', `${token}\n`).commit()
  project.env.RALPH_TELEGRAM_BOT_TOKEN = token
  project.write('../code', `<script>1</script>\n\`\`\`\n\u001b[2Jgone\u202e\n`).script({
    a: says(`Added <b>tax</b>.\n# Big \u001b[31mnews ${token}`, 'cp ../code cart.js'),
    'review:a': {say: 'The totals add up.\n<TASK_DONE>'},
  })
  await project.cli('build --review')

  const said = {
    account: 'Added <b>tax</b>.\n# Big news [redacted]',
    review: {verdict: 'approved', text: 'The totals add up.'},
  }
  expect(await json(project, 'task show a')).toMatchObject(said)
  expect((await json(project, 'report')).tasks).toMatchObject([{...said, attention: [], changes: [{path: 'cart.js'}]}])

  await project.cli('report -o ../page.html')
  await project.cli('report -o ../page.md')
  const [html, markdown] = [project.read('../page.html'), project.read('../page.md')]
  const terminal = (await project.cli('task show a --diff')).stdout
  for (const page of [html, markdown, terminal]) {
    expect(page).toMatch(/tax.*approved.*The totals add up.*-\[redacted\].*U\+001B.*gone.*U\+202E/s)
    for (const unwanted of [token, '\u001b', '\u202e', 'implementation.json']) expect(page).not.toContain(unwanted)
  }
  expect(html).not.toMatch(/<script|<b>tax/)
  expect(markdown).toContain('> Added \\<b\\>tax\\</b\\>.  \n> \\# Big')
  expect(markdown).toContain('````diff\n@@ -1 +1,3 @@\n-[redacted]\n+<script>1</script>\n+```\n')
})

test('folds what nobody wants to read, and puts first what deserves a look', async () => {
  const project = plannedProject(['plain', 'big', 'again', 'stuck'])
  project.write('.gitattributes', 'api.ts linguist-generated\n').write('old name.txt', 'kept\n').write('link', 'x\n')
  project.commit().script({
    plain: {sh: 'seq 900 > yarn.lock; seq 9 > api.ts; mv "old name.txt" "né [1].txt"; ln -sf api.ts link; echo z > z'},
    big: {sh: 'seq 600 > table.txt; printf "a\\0b" > icon.bin; seq 20000 | tr -d "\\n" > wide.txt'},
    again: [{sh: 'touch broken'}, {sh: 'rm broken; echo ok > ok.txt'}],
    stuck: {sh: 'echo half > half.txt', say: '<TASK_BLOCKED reason="No key">'},
  })
  await project.cli('build')
  const filesOf = async (id) => (await json(project, `task show ${id} --diff`)).diff.files

  expect(await filesOf('plain')).toMatchObject([
    {path: 'api.ts', folded: 'generated'},
    {path: 'link', folded: null, patch: expect.stringMatching(/-x\n.*\+api\.ts/s)},
    {path: 'né [1].txt', oldPath: 'old name.txt'},
    {path: 'yarn.lock', folded: 'generated', added: 900},
    {path: 'z', patch: expect.stringMatching(/\+z\n$/)},
  ])
  expect((await filesOf('big')).map(({folded}) => folded)).toEqual(['binary', 'large', 'large'])
  const command = (await project.cli('task show big --diff')).stdout.match(/To see it: (.*table.*)/)[1]
  expect(project.sh(command)).toContain('+600')

  await project.cli('report -o ../page.md')
  const page = project.read('../page.md')
  expect(page).toMatch(/Worth a look.*Retried\*\*: It landed after 1 failed try: .*Large\*\*: It changes 601 lines/s)
  expect(page.split('## Tasks')[1].match(/(?<=^### .*\(`)\w+/gm)).toEqual(['again', 'big', 'plain', 'stuck'])
  expect(page).toMatch(/Parked work: 1 file changed.*\+half/s)
  expect(page).not.toContain('\n+600')
})

test('finds the commit after a rebase, and the account without a journal that holds it', async () => {
  const project = plannedProject(['a', 'b']).script({a: says('Added the cart.', 'echo cart > cart.txt')})
  const start = project.git('rev-parse', 'HEAD')
  await project.cli('build --task a')
  const before = project.git('rev-parse', 'HEAD')
  project.sh(
    `git branch backup && git rebase -q --onto $(git commit-tree -p ${start} -m other ${start}^{tree}) ${start}`,
  )
  const commit = project.git('log', '--format=%H', '--grep=Ralph-Task: a')
  expect(commit).not.toBe(before)

  const journal = journalOf((await project.status()).run.id)
  project.write(journal, project.read(journal).replace(/"account":"[^"]*",/, ''))
  expect(await json(project, 'task show a')).toMatchObject({commit, account: 'Added the cart.'})
  project.sh('git branch -D backup')
  expect((await json(project, 'report')).tasks[0]).toMatchObject({commit, account: 'Added the cart.'})

  project.git('commit', '--amend', '-m', 'Cart\n\nRalph-Task: a')
  expect(await json(project, 'task show a')).toMatchObject({
    commit: project.git('rev-parse', 'HEAD'),
    account: 'Added the cart.',
  })
  expect(await project.cli('task show b --diff')).toMatchObject({
    exitCode: 2,
    all: expect.stringContaining('no commit and no parked work'),
  })
})

test('says what was undone or sent back, which then needs no look', async () => {
  const project = plannedProject(['a', 'b']).script({a: {sh: 'seq 600 > table.txt'}})
  await project.cli('build')
  await project.cli('task undo a')
  await project.cli('task redo b Rounder')
  await project.cli('report -o ../page.md')
  const page = project.read('../page.md')
  expect(page).toMatch(/1 task done, 1 undone.*\(`a`\): undone.*You undid it.*You sent it back once: see b-redo-1/s)
  expect(page).not.toContain('Worth a look')
  expect((await project.cli('task show a --diff')).stdout).toMatch(/You undid it.*table\.txt/s)
  expect((await project.cli('task show b-redo-1')).stdout).toContain('It reworks b.')
})
