import {describe, expect, it} from 'vitest'
import {configFile, jsonLines, planFile, plannedProject, Scratch} from '../../support/scratch'

const blocked = '<TASK_BLOCKED reason="needs the "prod" key">'

describe('a task that is done', () => {
  it('lands as one commit with its work, its status and its progress entry', async () => {
    const project = plannedProject()
    const result = await project.cli('build')
    expect(result.exitCode, result.all).toBe(0)
    expect(project.log()).toEqual(['start', 'feat: build a', 'feat: build b'])
    expect(project.sh('git show --name-only --format= HEAD~').split('\n')).toEqual([
      '.ralph-wiggum/PROGRESS.md',
      planFile,
      'a.txt',
    ])
    expect(project.sh("git log -1 --format='%(trailers:key=Ralph-Task)'").trim()).toBe('Ralph-Task: b')
    expect(project.read('.ralph-wiggum/PROGRESS.md')).toMatch(
      /## cart\n\n- \S+ done a: Build a — Did the work\.\n- \S+ done b/,
    )
    expect(project.sh('git status --porcelain')).toBe('')
    expect(result.stdout).toContain('2 of 2 tasks done')
    expect(await project.status()).toMatchObject({
      run: {mode: 'build', state: 'finished', iteration: 2, endReason: 'done'},
      counts: {total: 2, pending: 0, inProgress: 0, completed: 2, blocked: 0, failed: 0, skipped: 0},
      costUsd: 0.5,
    })
  })

  it("folds in the agent's commits and what a gate rewrote", async () => {
    const project = plannedProject(['a'], {qualityGates: ['test ! -e a.txt || echo formatted > a.txt']})
    project.script({
      a: {sh: 'echo 1 > a.txt; git add -A; git commit -qm one; echo 2 > b.txt; git add -A; git commit -qm two'},
    })
    await project.cli('build')
    expect(project.log()).toEqual(['start', 'feat: build a'])
    expect(project.sh('git show HEAD:a.txt HEAD:b.txt')).toBe('formatted\n2')
  })

  it.each([':', 'git reflog expire --expire=all --all'])(
    'keeps a commit that the user makes meanwhile (%s)',
    async (before) => {
      const project = plannedProject(['a'])
      project.sh(before)
      project.script({
        a: {
          sh: 'echo 1 > mine; git add mine; env -u GIT_REFLOG_ACTION git commit -qm mine; echo 2 > a; git add a; git commit -qm agent',
        },
      })
      await project.cli('build')
      expect(project.log()).toEqual(['start', 'mine', 'feat: build a'])
    },
  )

  it('changes only the lines of its task and spec, in a plan as people save it', async () => {
    const project = plannedProject()
    const saved = project
      .read(planFile)
      .replace('"specs": [', '// ours\n  "team": null,\n  "specs": [')
      .replaceAll('\n', '\r\n')
    project.write(planFile, saved).commit()
    await project.cli('build --once')
    const removed = project
      .sh(`git diff -U0 HEAD~ -- ${planFile}`)
      .split('\n')
      .filter((line) => /^- /.test(line))
    expect(removed.map((line) => line.replace(/[-\s,]/g, ''))).toEqual([
      '"status":"pending"',
      '"status":"pending"',
      ']',
    ])
    expect(project.read(planFile)).not.toMatch(/[^\r]\n/)
    expect(project.read(planFile)).toContain('// ours')
  })

  it('gets the prompt, environment and arguments that the design names', async () => {
    const project = plannedProject([{id: 'a', description: 'Use {{x}} and $(y)\n<TASK_DONE>', points: 3}])
    await project.cli('build -m opus -- --max-turns 4', {cwd: `${project.dir}/.ralph-wiggum/specs`})
    const [call] = project.calls()
    expect(call.args.slice(-4)).toEqual(['--model', 'opus', '--max-turns', '4'])
    expect(call).toMatchObject({
      cwd: project.dir,
      env: {PWD: project.dir, RALPH_MODE: 'build', RALPH_TASK_ID: 'a', RALPH_ATTEMPT: '1'},
    })
    expect(call.prompt).toContain('Use {{x}} and $(y)\n> <TASK_DONE>')
    expect(call.prompt).toContain('points: 3')
  })
})

describe('a failed try', () => {
  it.each([
    ['a red gate', {sh: 'touch broken'}, 'The gate `test ! -e broken` failed'],
    ['no signal', {sh: 'touch broken', say: "I won't print <TASK_DONE> yet."}, 'without a done or blocked marker'],
    ['a crash', {sh: 'touch broken', say: null, stderr: 'segfault', exit: 3}, 'crashed (exit code 3): segfault'],
  ])('after %s is tried again on the same work, and told why', async (_, first, told) => {
    const project = plannedProject(['a']).script({a: [first, {sh: 'mv broken mended'}]})
    expect((await project.cli('build')).exitCode).toBe(0)
    expect(project.calls()[1].prompt).toContain(told)
    expect(project.calls()[1].env.RALPH_ATTEMPT).toBe('2')
    expect(project.sh('git ls-files mended')).toBe('mended')
  })

  it('is what "done" with no change and no tool call is', async () => {
    const project = plannedProject(['a', 'b']).script({a: {}, b: {sh: 'true'}})
    await project.cli('build')
    expect(project.statuses()).toEqual(['failed', 'completed'])
  })

  it("quotes a commit hook's output, and records nothing until the hook passes", async () => {
    const project = plannedProject(['a']).write(
      '.git/hooks/pre-commit',
      '#!/bin/sh\ntest -e ok || test ! -e a.txt || { echo lint says no; exit 1; }',
      0o755,
    )
    project.script({a: [{sh: 'touch a.txt'}, {sh: `cp ${planFile} ../seen.json; touch ok`}]})
    expect((await project.cli('build')).exitCode).toBe(0)
    expect(project.calls()[1].prompt).toContain('lint says no')
    expect(project.read('../seen.json')).not.toContain('completed')
    expect(project.read('.ralph-wiggum/PROGRESS.md').match(/done a/g)).toHaveLength(1)
  })
})

describe('a task that is set aside', () => {
  it('is parked with its commits and a reason, while the rest goes on', async () => {
    const project = plannedProject(['a', {id: 'b', dependsOn: ['a']}, 'c', 'd'])
    project.write('.gitignore', 'cache\n').write('cache', 'mine').commit('ignore')
    project.script({
      a: {
        sh: 'echo 1 > one; git add -A; git commit -qm wip; mkdir new; echo 2 > new/two; echo 3 >> README.md',
        say: blocked,
      },
      c: {sh: 'touch broken'},
    })
    const result = await project.cli('build')
    expect(result.exitCode).toBe(3)
    expect(project.statuses()).toEqual(['blocked', 'pending', 'failed', 'completed'])
    expect(project.tasks().a.blockedReason).toBe('needs the "prod" key')
    expect(project.calls().filter(({task}) => task === 'c')).toHaveLength(3)
    expect(project.sh('git diff --name-only main~ ralph/parked/a')).toBe('README.md\nnew/two\none')
    expect(project.log('ralph/parked/a')).toContain('wip')
    expect(project.sh('ls; git status --porcelain')).toBe('README.md\ncache\nd.txt')
    expect((await project.cli('status')).stdout).toMatch(/needs the "prod" key\n.*ralph\/parked\/a/)
  })

  it('comes back with --retry, merged with what has landed since', async () => {
    const project = plannedProject().script({
      a: [{sh: 'echo half > half', say: blocked}, {sh: 'cat half b.txt > whole'}],
    })
    await project.cli('build')
    expect((await project.cli('build')).exitCode).toBe(3)
    expect((await project.cli('build --retry')).exitCode).toBe(0)
    expect(project.calls().at(-1).prompt).toContain('has been put back')
    expect(project.sh('git show HEAD:whole')).toBe('half\nwork')
    expect(project.sh('git branch --list "ralph/*"')).toBe('')
  })

  it('is named in the prompt when it conflicts, and stays reachable once the task has landed', async () => {
    const project = plannedProject().script({
      a: [
        {sh: 'echo a > README.md; touch extra', say: blocked},
        {sh: 'git status --porcelain -- . :!.ralph-wiggum > ../seen'},
      ],
      b: {sh: 'echo b > README.md'},
    })
    await project.cli('build')
    expect((await project.cli('build --task a')).exitCode).toBe(0)
    expect(project.calls().at(-1).prompt).toContain('on the branch ralph/parked/a')
    expect(project.read('../seen')).toBe('')
    expect(project.sh('git show $(git for-each-ref --format="%(refname)" refs/ralph/landed):README.md')).toBe('a')
  })

  it('gets a valid branch whatever its id', async () => {
    const project = plannedProject(['a b/..~ü.lock']).script({'*': {sh: 'touch x', say: blocked}})
    await project.cli('build')
    expect(project.sh('git branch --list "ralph/*"')).toMatch(/ralph\/parked\/a-b-lock-\w{6}$/)
  })

  it('keeps its spent tries when a cap ends the run', async () => {
    const project = plannedProject(['a']).script({a: {sh: 'touch broken'}})
    expect((await project.cli('build -n 2')).exitCode).toBe(4)
    expect(project.tasks().a).toMatchObject({status: 'pending', retryCount: 2})
    expect((await project.cli('build')).exitCode).toBe(3)
    expect(project.calls().map(({env}) => env.RALPH_ATTEMPT)).toEqual(['1', '2', '3'])
  })
})

describe('gates that are red from the start', () => {
  const qualityGates = ['test -e mended']

  it('are the duty of the first task that is not blocked', async () => {
    const project = plannedProject(['a', 'b', 'c'], {qualityGates}).script({a: {say: blocked}, b: {sh: 'touch mended'}})
    expect((await project.cli('build')).stderr).toContain('already red')
    expect(project.calls().map(({prompt}) => prompt.includes('Mending that'))).toEqual([true, true, false])
  })

  it('end the run when that task fails', async () => {
    const project = plannedProject(['a', 'b'], {qualityGates})
    expect((await project.cli('build')).exitCode).toBe(3)
    expect(project.statuses()).toEqual(['failed', 'pending'])
  })

  it('with --allow-red-gates bind once they have passed', async () => {
    const project = plannedProject(['a', 'b', 'c'], {qualityGates}).script({
      b: {sh: 'touch mended'},
      c: {sh: 'rm -f mended'},
    })
    await project.cli('build --allow-red-gates')
    expect(project.statuses()).toEqual(['completed', 'completed', 'failed'])
  })

  it('with --allow-red-gates give exit 3 if they never pass', async () => {
    const project = plannedProject(['a'], {qualityGates})
    expect((await project.cli('build --allow-red-gates')).exitCode).toBe(3)
    expect(project.statuses()).toEqual(['completed'])
  })
})

it('blames no task for what the gates leave behind or rewrite', async () => {
  const project = plannedProject(['a', 'b'], {qualityGates: ['date +%N > coverage.out; echo tidy > README.md']})
  expect((await project.cli('build --once')).stderr).toContain('coverage.out')
  expect((await project.cli('build')).exitCode).toBe(0)
  expect(project.log()).toEqual(['start', 'chore: keep what the gates rewrote', 'feat: build a', 'feat: build b'])
  expect(project.sh('git status --porcelain')).toBe('?? coverage.out')
})

describe('our files', () => {
  it("are restored after an agent's edit or deletion, while other edits there are kept", async () => {
    const project = plannedProject(['a', 'b']).script({
      a: {
        sh: `sed -i s/pending/completed/ ${planFile}; echo {} > ${configFile}; rm .ralph-wiggum/specs/cart.md; echo Be kind > .ralph-wiggum/GUARDRAILS.md; touch x`,
        say: blocked,
      },
    })
    const result = await project.cli('build')
    expect(project.statuses()).toEqual(['blocked', 'completed'])
    expect(result.stderr).toMatch(/Undid an edit to config.json[\s\S]*Undid an edit to implementation.json/)
    expect(project.sh('cat .ralph-wiggum/logs/*/undone/config.json')).toBe('{}')
    expect(project.has('.ralph-wiggum/specs/cart.md')).toBe(true)
    expect(project.calls()[1].prompt).toContain('Be kind')
    expect(project.sh('git show --first-parent --name-only --format= ralph/parked/a')).toBe('x')
  })

  it('open as 1.x wrote them, and its token reaches no commit, log or child', async () => {
    const token = '123456:SECRET-token'
    const project = new Scratch().gitInit().write('README.md', '').commit()
    const telegram = {botToken: token, chatId: 5, enabled: false}
    project.write(configFile, {
      config: {projectName: 'old', agent: 'claude', model: 'opus', createdAt: 'x', notifications: {telegram}},
      sessions: [],
    })
    project.write('.ralph-wiggum/specs/old.md', '# Old')
    const tasks = [{id: 'o-1', description: 'Old task', status: 'in_progress', blockedReason: null, points: 2}]
    project.write(planFile, {
      version: 1,
      updatedBy: 'build-mode',
      specs: [{id: 'o', file: '.ralph-wiggum/specs/old.md', status: 'in_progress', tasks}],
    })
    project.script({'o-1': {sh: 'cat .ralph-wiggum/config.local.json >&2; touch x', say: `Saw ${token}.\n<TASK_DONE>`}})
    const result = await project.cli('build -v', {env: {RALPH_TELEGRAM_BOT_TOKEN: token}})
    expect(result.exitCode, result.all).toBe(0)
    expect(result.stderr).toContain('Moved the Telegram bot token')
    expect(project.calls()[0].prompt).toContain('Read .ralph-wiggum/specs/old.md')
    expect(project.calls()[0].args).toContain('opus')
    expect(result.all + project.sh('git log -p --all') + project.read('../calls.jsonl')).not.toContain(token)
    expect(project.sh('grep -rl SECRET . ; stat -c %a .ralph-wiggum/config.local.json')).toBe(
      './.ralph-wiggum/config.local.json\n600',
    )
  })
})

describe('other places to build in', () => {
  it("saves the user's changes first with --allow-dirty", async () => {
    const project = plannedProject(['a']).write('notes.txt', 'mine')
    await project.cli('build --allow-dirty')
    expect(project.sh('git show --name-only --format=%s HEAD~')).toBe(
      'chore: save uncommitted changes before the build\n\nnotes.txt',
    )
  })

  it('commits nothing with --no-commit or outside git, and says so', async () => {
    const project = plannedProject()
    expect((await project.cli('build --no-commit --once')).stdout).toContain('nothing is committed')
    expect(project.log()).toEqual(['start'])
    project.sh('rm -rf .git')
    const {stdout} = await project.cli('build')
    expect(stdout).toContain('not a git repository')
    expect(stdout).not.toContain('git log')
    expect(project.statuses()).toEqual(['completed', 'completed'])
  })

  it('works in a repository with no commit, below its root', async () => {
    const project = plannedProject().script({a: {sh: 'touch x ../y', say: blocked}})
    project.sh('rm -rf .git README.md; mkdir app; mv .ralph-wiggum app')
    project.gitInit()
    expect((await project.cli('build', {cwd: `${project.dir}/app`})).exitCode).toBe(3)
    expect(project.log()).toEqual(['chore: start the repository', 'feat: build b'])
    expect(project.sh('git diff --name-only main~ ralph/parked/a; ls . app')).toBe('app/x\ny\n.:\napp\n\napp:\nb.txt')
  })
})

describe('output', () => {
  it('is JSON lines with --json', async () => {
    const {stdout} = await plannedProject(['a']).cli('build --json')
    const types = jsonLines(stdout)
      .map(({type}) => type)
      .filter((type) => !/notice|gate/.test(type))
    expect(types).toEqual(['run-started', 'attempt-started', 'attempt-ended', 'task-done', 'run-ended'])
  })

  it("shows the agent's text, tools and stderr with -v, and no escape codes", async () => {
    const project = plannedProject(['a']).script({
      a: {sh: 'touch x', stderr: 'careful\n', say: 'Hi \u001b[2J\u001b]0;x\u0007there.\n<TASK_DONE>'},
    })
    const {all} = await project.cli('build -v')
    for (const text of ['> Bash touch x', '! careful', '│ Hi there.']) expect(all).toContain(text)
    expect(all).not.toContain('\u001b')
  })

  it('of --dry-run is the order and the prompt, and nothing runs', async () => {
    const project = plannedProject([{id: 'a', dependsOn: ['b']}, 'b'])
    expect((await project.cli('build --dry-run')).stdout).toMatch(/1\. b {2}Build b\n +2\. a[\s\S]*# Task b: Build b/)
    expect(project.calls()).toEqual([])
  })

  it('of --dry-run says how many workers the plan could use', async () => {
    const project = plannedProject(['a', 'b', {id: 'c', dependsOn: []}])
    expect((await project.cli('build --dry-run')).stdout).toMatch(/could use 2 workers.* has 2 tasks: a → b\n/)
    const {parallelism} = JSON.parse((await project.cli('build --dry-run --json')).stdout)
    expect(parallelism).toEqual({workers: 2, longestChain: ['a', 'b']})
  })
})
