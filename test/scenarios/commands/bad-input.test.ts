import {expect, it} from 'vitest'
import {configFile, planFile, plannedProject} from '../../support/scratch'

const snapshot = (project) =>
  project.sh(
    'find . -type f -not -path "./.git/*" -not -path "*/logs/*" | sort | xargs cksum; git for-each-ref; git status --porcelain',
  )
const edit = (from, to) => (project) => project.write(planFile, project.read(planFile).replace(from, to))
const sh = (command) => (project) => project.sh(command)

it.each([
  ['no project', 'build', sh('rm -r .ralph-wiggum'), 2, /no \.ralph-wiggum\/.*\n.*init/],
  [
    'no specs',
    'plan',
    sh(`rm ${planFile}; mv .ralph-wiggum/specs/cart.md .ralph-wiggum/specs/_cart.md`),
    2,
    /no specs/,
  ],
  ['an empty plan', 'build', sh(`echo '{"specs": []}' > ${planFile}`), 2, /no tasks.*\n.*plan/],
  ['an unknown agent', 'build -a cluade', sh(':'), 2, /no agent "cluade". Did you mean "claude"/],
  ['an unknown flag', 'build --frobnicate', sh(':'), 2, /--frobnicate.*\n.*--help/],
  ['an unknown task', 'build --task z', sh(':'), 2, /no task "z"/],
  ['an unknown spec', 'plan --spec crat', sh(':'), 2, /no spec "crat". Did you mean "cart"/],
  [
    'an agent that is not installed',
    'build -a claude',
    (project) => (project.env.RALPH_CLAUDE_BINARY = '/nowhere'),
    5,
    /not installed.*\n.*npm install/,
  ],
  ['broken JSON', 'build', edit('"id": "b",', '"id": "b"'), 2, /implementation.json, line 20: not valid JSON/],
  [
    'a wrong value',
    'status',
    edit('"priority": 1', '"priority": "high"'),
    2,
    /line 10, specs\[0\].priority: expected number/,
  ],
  ['a newer plan', 'build', edit('"version": 1', '"version": 2'), 2, /version 2.*\n.*Upgrade/],
  [
    'a cycle',
    'build',
    edit(/"id": "(a|b)",/g, (_, id) => `"id": "${id}", "dependsOn": ["${id === 'a' ? 'b' : 'a'}"],`),
    2,
    /cycle: a -> b -> a/,
  ],
  [
    'a bad commit template',
    'build',
    (project) => project.write(configFile, {commit: {message: '{{titel}}'}}),
    2,
    /"titel" not defined/,
  ],
  [
    'no git identity',
    'build',
    sh('git config --remove-section user; git config user.useConfigOnly true'),
    2,
    /git config user.name/,
  ],
  [
    'a key that cannot sign',
    'build',
    sh('git config commit.gpgsign true; git config gpg.program false'),
    2,
    /cannot sign/,
  ],
  [
    'a hook that rejects our message',
    'build',
    (project) => project.write('.git/hooks/commit-msg', 'grep JIRA "$1"', 0o755),
    2,
    /commit-msg hook rejects/,
  ],
  [
    'a merge in progress',
    'build',
    sh('git switch -qc x; git commit -qm x --allow-empty; git switch -q main; git merge --no-ff --no-commit x'),
    2,
    /git merge --abort/,
  ],
  ['a detached HEAD', 'build', sh('git switch -q --detach'), 2, /git switch -c/],
  ['uncommitted changes', 'build', sh('touch notes.txt'), 2, /notes.txt\n.*--allow-dirty/],
  [
    'an agent that refuses to run as root',
    'build',
    (project) =>
      project.script({
        a: {say: null, exit: 1, stderr: '--dangerously-skip-permissions cannot be used with root/sudo privileges\n'},
      }),
    5,
    /cannot be used with root[\s\S]*ordinary user/,
  ],
])('%s gets a next step, an exit code and no change', async (_, command, arrange, exitCode, message) => {
  const project = plannedProject()
  arrange(project)
  const before = snapshot(project)
  const result = await project.cli(command)
  expect(result.stderr).toMatch(message)
  expect(result.stderr).not.toMatch(/^\s+at /m)
  expect(result.exitCode).toBe(exitCode)
  expect(snapshot(project)).toBe(before)
})
